"""Pins evidence that cites a file or lines to their content."""

import re
from dataclasses import dataclass
from pathlib import Path

from governance import working_tree
from governance.fingerprints import Code, Fingerprint
from governance.working_tree import Unreadable

FILE_BYTES = 4 * 2**20

_LINES = re.compile(r"(?::|#(?=L))L?(\d{1,9})(?::\d+)?(?: ?[-–] ?L?(\d{1,9})(?::\d+)?)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Citation:
    path: str
    span: tuple[int, int] | None

    @classmethod
    def parse(cls, evidence: str) -> "Citation":
        """Any evidence parses. It cites a file only if the repository has one at that path."""
        text = evidence.strip().strip("`").replace("\\", "/")
        if lines := _LINES.search(text):
            first, last = int(lines[1]), int(lines[2] or lines[1])
            return cls(text[: lines.start()], (min(first, last), max(first, last)))
        return cls(text, None)

    def read(self, repository: Path) -> Code | None:
        return read_code(repository, repository / self.path)


def pin(repository: Path | None, evidence: list[str]) -> dict[str, Fingerprint]:
    """The fingerprint of each piece of evidence that cites something in the repository."""
    if repository is None:
        return {}
    marks = {}
    for entry in evidence:
        citation = Citation.parse(entry)
        if (code := citation.read(repository)) and (mark := code.fingerprint(citation.span)):
            marks[entry] = mark
    return marks


def read_code(repository: Path, path: Path) -> Code | None:
    try:
        return Code(working_tree.read_bytes(repository, path, FILE_BYTES))
    except Unreadable:
        return None

"""Finds the decision records among a tree's files, and follows what they say of each other."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from urllib.parse import unquote

from governance import limits
from governance.importers import adr, statuses
from governance.importers.adr import Adr
from governance.importers.sources import MARKDOWN, Found, Tree
from governance.importers.statuses import Standing
from governance.results import Result
from governance.working_tree import Unreadable

_FOLDER = re.compile(r"\.?(?:.*[-_ ])?(?:adrs?|decisions|decision[-_ ]?(?:records?|log))", re.IGNORECASE)
_NAME = re.compile(r"(?:^|[-_ ])adr[-_ ]?(?:[a-z]+-)?\d", re.IGNORECASE)
_NUMBER = re.compile(r"\d{1,14}")
_REFERENCE = re.compile(r"\badr[-_ #]*(\d{1,14})|^\W*(\d{1,14})\b(?![-./]\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Decision:
    path: PurePosixPath
    record: Adr
    successor: PurePosixPath | None = None

    @property
    def verdict(self) -> str:
        if self.successor:
            return f"superseded by {self.successor}"
        return f"its status is {self.record.status.partition(chr(10))[0][:80]}"

    def arguments(self, tree: Tree) -> Result:
        """For `import_decision`."""
        record = self.record
        # A reviewer must see a doubt that stood in the front matter, or in another file.
        is_unsaid = record.standing is not Standing.ACCEPTED and record.status not in record.content
        return {
            "source": f"{tree.name}/{self.path}",
            "title": record.title,
            "content": record.content + (f"\n\nStatus: {record.status}" if is_unsaid else ""),
            "standing": record.standing.value,
            "tags": [tag[: limits.TAG_CHARS] for tag in record.tags[: limits.TAGS]],
            "evidence": [str(self.path)],
            "successor": f"{tree.name}/{self.successor}" if self.successor else "",
        }


def is_candidate(tree: Tree, found: Found) -> bool:
    """In a whole repository, only names are looked at, so that its other documents are never opened."""
    if found.path == found.start or _is_filed_as_one(tree, found):
        return True
    is_markdown = found.path.suffix.lower() in MARKDOWN
    return is_markdown and (not _is_whole_repository(tree, found) or _is_numbered(found))


def read(tree: Tree, found: Found) -> Adr | str | None:
    """The decision record; or the reason for skipping the file; or None, if nobody would expect it."""
    if found.path.suffix.lower() not in MARKDOWN:
        if found.path == found.start:
            raise Unreadable("it is not markdown, a rule file or JSON Lines (.jsonl)")
        return "only markdown is read"
    record = adr.read(tree.read(found.path), tree.root / found.path)
    is_expected = record.has_decision or found.path == found.start or _is_filed_as_one(tree, found)
    if not is_expected and _is_whole_repository(tree, found):
        return None
    if record.kind != "adr":
        return "it is a template" if record.kind == "template" else "it is an index"
    if not record.content:
        return "it is empty"
    if is_expected or (_is_numbered(found) and (record.status or found.path.parent == found.start)):
        return record
    return "it has no Decision section; name the file itself to import it"


def linked(records: Mapping[PurePosixPath, Adr]) -> list[Decision]:
    """Each with the last of its successors. Those that stand come first, so the rest can point to them."""
    finder = _Finder(records)
    heirs = {
        old: path
        for path, record in records.items()
        if record.standing in (Standing.ACCEPTED, Standing.SUPERSEDED)
        for claim in record.supersedes
        for old in finder.named(claim, path)
    }
    for path, record in records.items():
        if record.standing.is_dropped and (heir := next(finder.named(record.superseded_by, path), None)):
            heirs[path] = heir
    decisions = [
        Decision(path, _superseded(record) if path in heirs else record, _last_heir(heirs, path))
        for path, record in records.items()
    ]
    return sorted(decisions, key=lambda decision: decision.record.standing.is_dropped)


def _is_whole_repository(tree: Tree, found: Found) -> bool:
    return tree.is_repository and not found.start.parts


def _is_numbered(found: Found) -> bool:
    return bool(re.match(r"\d{3,}[-_ ]\D", found.path.name))


def _is_filed_as_one(tree: Tree, found: Found) -> bool:
    # A repository that is named for its records has other documents too, in other folders.
    folders = found.path.parent.parts or (tree.root.name,)
    return bool(_NAME.search(found.path.name)) or any(map(_FOLDER.fullmatch, folders))


def _superseded(record: Adr) -> Adr:
    """A successor often says so while its predecessor still reads "Accepted"."""
    if record.standing.is_dropped or statuses.PARTLY.search(record.status):
        return record
    return replace(record, standing=Standing.SUPERSEDED, status="Superseded")


def _last_heir(heirs: Mapping[PurePosixPath, PurePosixPath], path: PurePosixPath) -> PurePosixPath | None:
    passed = {path}
    last = None
    while (heir := heirs.get(last or path)) and heir not in passed:
        passed.add(last := heir)
    return last


class _Finder:
    """Finds records by a link to their file or, in the same folder, by a number that only one has."""

    def __init__(self, records: Mapping[PurePosixPath, Adr]) -> None:
        self.by_path = {str(path).lower(): path for path in records}
        self.by_number: dict[tuple[PurePosixPath, int], list[PurePosixPath]] = {}
        for path in records:
            if number := _NUMBER.search(path.stem):
                self.by_number.setdefault((path.parent, int(number[0])), []).append(path)

    def named(self, text: str, origin: PurePosixPath) -> Iterator[PurePosixPath]:
        if links := statuses.LINK.findall(text):
            names = (unquote(target).partition("#")[0] for _, target in links)
            paths = (posixpath.normpath(origin.parent / name).lstrip("/").lower() for name in names)
            found = [self.by_path[path] for path in paths if path in self.by_path]
        else:
            numbers = (int(prefixed or bare) for prefixed, bare in _REFERENCE.findall(text))
            holders = (self.by_number.get((origin.parent, number), []) for number in numbers)
            found = [paths[0] for paths in holders if len(paths) == 1]
        return (path for path in found if path != origin)

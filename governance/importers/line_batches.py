"""Reads a JSON Lines file of any size, a batch at a time."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from governance import limits
from governance.importers import outcomes
from governance.importers.json_lines import BATCH_LINES
from governance.importers.outcomes import Outcome
from governance.results import Result

SUFFIXES = (".jsonl", ".ndjson")
# JSON may spell one byte of a record with six characters.
LINE_CHARS = 7 * limits.TEXT_BYTES
_BATCH_CHARS = 250_000
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass
class Batch:
    lines: dict[int, str] = field(default_factory=dict)
    problems: dict[int, str] = field(default_factory=dict)
    chars: int = 0


def items(
    file: Path, call: Callable[[str, Result], Result], advance: Callable[[int], None]
) -> Iterator[Result]:
    """One for each line that is not blank."""
    tried: set[str] = set()
    for batch in _batches(file):
        found = {number: outcomes.item(Outcome.FAILED, reason=why) for number, why in batch.problems.items()}
        answer = call("import_records", {"lines": list(batch.lines.values()), "source": file.name})
        found |= zip(batch.lines, answer["items"], strict=True)
        for number, item in sorted(found.items()):
            source = item.pop("source", None)
            # A dry run takes each batch back, so only this side knows what the earlier ones held.
            if item["id"] is None and item["outcome"] in (Outcome.APPROVED, Outcome.QUEUED):
                item |= outcomes.item(Outcome.UNCHANGED) if source in tried else {}
                tried.add(source)
            yield {"path": str(file), "line": number, **item}
        advance(batch.chars)


def _batches(file: Path) -> Iterator[Batch]:
    batch = Batch()
    with file.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
        for number, line in enumerate(_lines(stream), start=1):
            if len(batch.lines) + len(batch.problems) == BATCH_LINES or batch.chars > _BATCH_CHARS:
                yield batch
                batch = Batch()
            batch.chars += len(line)
            if len(line) > LINE_CHARS:
                batch.problems[number] = "it is too long: a record's limit is 1 MB"
            elif _UNDECODED.search(line):
                batch.problems[number] = "it is not UTF-8; save the file as UTF-8"
            elif line.strip():
                batch.lines[number] = line.lstrip("\ufeff")
    yield batch


def _lines(stream: TextIO) -> Iterator[str]:
    """Of a line that is too long, only enough to show that."""
    while line := stream.readline(LINE_CHARS + 1):
        yield line
        while line and not line.endswith("\n"):
            line = stream.readline(LINE_CHARS)

"""Recognises cited lines after they have moved, without keeping any of their text."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from typing_extensions import TypedDict

_CONTEXT_LINES = 2
# Fewer lines than this can turn up in another file by chance.
_DISTINCTIVE_LINES = 3
# In a file of identical rows every line is a place to look, so the lines compared are capped.
_MOST_COMPARED = 1_000_000


class Fingerprint(TypedDict):
    digest: str
    lines: int
    anchor: int
    """The checksum of the rarest line, which is the place to start looking."""
    offset: int
    before: list[int]
    after: list[int]
    copies: int


class Code:
    """A file's lines that are not blank. Line ends, trailing space and a block's indentation do not count."""

    def __init__(self, data: bytes) -> None:
        numbered = enumerate(data.removeprefix(b"\xef\xbb\xbf").splitlines(), start=1)
        kept = {number: text for number, line in numbered if (text := line.rstrip())}
        self.numbers = list(kept)
        self.lines = list(kept.values())
        self.sums = [zlib.crc32(line.lstrip()) for line in self.lines]

    @cached_property
    def places(self) -> dict[int, list[int]]:
        places = defaultdict(list)
        for index, checksum in enumerate(self.sums):
            places[checksum].append(index)
        return dict(places)

    def fingerprint(self, span: tuple[int, int] | None) -> Fingerprint | None:
        """Of those lines, or of the whole file. None if they hold nothing."""
        cited = [i for i, number in enumerate(self.numbers) if span is None or span[0] <= number <= span[1]]
        if not cited:
            return None
        start, end = cited[0], cited[-1] + 1
        anchor = min(cited, key=lambda i: (len(self.places[self.sums[i]]), -len(self.lines[i])))
        mark = Fingerprint(
            digest=self._digest(start, end),
            lines=end - start,
            anchor=self.sums[anchor],
            offset=anchor - start,
            before=self._before(start),
            after=self._after(end),
            copies=1,
        )
        mark["copies"] = len(list(self._occurrences(mark))) or 1
        return mark

    def is_same_file(self, mark: Fingerprint) -> bool:
        return len(self.lines) == mark["lines"] and self._digest(0, len(self.lines)) == mark["digest"]

    def still_holds(self, mark: Fingerprint) -> bool:
        """If one of several copies is gone, their neighbours tell whether it was the cited one."""
        starts = list(self._occurrences(mark))
        if len(starts) >= mark["copies"]:
            return True
        sides = max((self._known_sides(mark, start) for start in starts), default=0)
        return sides == 2 or (sides == 1 and not self.was_edited_in_place(mark))

    def has_received(self, mark: Fingerprint) -> bool:
        """Whether lines that left another file are here."""
        return any(
            mark["lines"] >= _DISTINCTIVE_LINES or self._known_sides(mark, start) == 2
            for start in self._occurrences(mark)
        )

    def was_edited_in_place(self, mark: Fingerprint) -> bool:
        """Its neighbours remain, with something of about its size between them."""
        before, size = mark["before"], mark["lines"]
        starts = [index + 1 for index in self.places.get(before[-1], [])] if before else [0]
        return any(
            self._after(end) == mark["after"]
            for start in _capped((s for s in starts if self._before(s) == before), size)
            for end in range(start + (size + 1) // 2, min(start + 2 * size + 2, len(self.lines)) + 1)
        )

    def _occurrences(self, mark: Fingerprint) -> Iterator[int]:
        size = mark["lines"]
        starts = (place - mark["offset"] for place in self.places.get(mark["anchor"], []))
        fitting = (start for start in starts if 0 <= start <= len(self.lines) - size)
        return (s for s in _capped(fitting, size) if self._digest(s, s + size) == mark["digest"])

    def _known_sides(self, mark: Fingerprint, start: int) -> int:
        return (self._before(start) == mark["before"]) + (self._after(start + mark["lines"]) == mark["after"])

    def _before(self, start: int) -> list[int]:
        return self.sums[max(0, start - _CONTEXT_LINES) : start]

    def _after(self, end: int) -> list[int]:
        return self.sums[end : end + _CONTEXT_LINES]

    def _digest(self, start: int, end: int) -> str:
        lines = self.lines[start:end]
        indent = min(len(line) - len(line.lstrip()) for line in lines)
        return hashlib.sha256(b"\n".join(line[indent:] for line in lines)).hexdigest()[:32]


def _capped(starts: Iterator[int], size: int) -> Iterator[int]:
    return islice(starts, _MOST_COMPARED // (size + 10) + 1)

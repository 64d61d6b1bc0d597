"""Lines up two sequences by patience diff. Unlike difflib's, its time is near linear on any input."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

_DEEPEST = 6


class Stretch(NamedTuple):
    before: str
    after: str

    @property
    def same(self) -> bool:
        return self.before == self.after


def line_up(before: list[str], after: list[str], *, ends_only: bool = False) -> list[Stretch]:
    """Both texts, whole and in order, as stretches that are by turns the same and changed."""
    return joined(
        [stretch for stretch in _match(before, after, 0 if ends_only else _DEEPEST) if any(stretch)]
    )


def joined(stretches: list[Stretch]) -> list[Stretch]:
    runs = (zip(*run, strict=True) for _, run in groupby(stretches, key=lambda stretch: stretch.same))
    return [Stretch("".join(before), "".join(after)) for before, after in runs]


def _match(before: list[str], after: list[str], depth: int) -> Iterator[Stretch]:
    head = shared_start(before, after)
    tail = shared_start(before[head:][::-1], after[head:][::-1])
    opening, closing = "".join(before[:head]), "".join(before[len(before) - tail :])
    before, after = before[head : len(before) - tail], after[head : len(after) - tail]
    yield Stretch(opening, opening)
    if anchors := _anchors(before, after) if depth and before and after else []:
        i = j = 0
        for next_i, next_j in [*anchors, (len(before), len(after))]:
            yield from _match(before[i:next_i], after[j:next_j], depth - 1)
            i, j = next_i, next_j
    else:
        yield Stretch("".join(before), "".join(after))
    yield Stretch(closing, closing)


def shared_start(before: Sequence[str], after: Sequence[str]) -> int:
    differing = (at for at, (old, new) in enumerate(zip(before, after, strict=False)) if old != new)
    return next(differing, min(len(before), len(after)))


def _anchors(before: list[str], after: list[str]) -> list[tuple[int, int]]:
    """The longest in-order run of items that occur once on each side, as pairs of positions."""
    in_before, in_after = Counter(before), Counter(after)
    places = {item: j for j, item in enumerate(after) if in_before[item] == in_after[item] == 1}
    origins = {places[item]: i for i, item in enumerate(before) if item in places and item.strip()}
    ends: list[int] = []
    previous: dict[int, int] = {}
    for j in origins:
        length = bisect(ends, j)
        previous[j] = ends[length - 1] if length else -1
        ends[length : length + 1] = [j]
    run = []
    j = ends[-1] if ends else -1
    while j >= 0:
        run.append((origins[j], j))
        j = previous[j]
    return run[::-1]

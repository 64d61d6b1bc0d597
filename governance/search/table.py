"""An index's arrays. Texts are appended as rows; a removed one stays behind, on a shelf that nobody sees."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from governance.search.features import (
    MOST_REPEATS,
    PASSAGE_SHIFT,
    POSTING,
    TERM_SHIFT,
    Features,
    passage_type,
    term_hash,
)
from governance.search.text import Span

Entry = tuple[str, str, Hashable]  # key, digest, shelf
Sees = Callable[[Any], bool]

REMOVED = 0
# Enough for each project of a team server. A view takes a byte for each row.
VIEWS_KEPT = 256


class Column:
    """An array that grows without being copied each time."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._room: NDArray[Any] = np.empty(0, dtype)
        self.values = self._room

    def extend(self, more: Sequence[Any] | NDArray[Any]) -> None:
        used, needed = len(self.values), len(self.values) + len(more)
        if needed > len(self._room):
            self._room = np.empty(2 * needed, self._room.dtype)
            self._room[:used] = self.values
        self._room[used:needed] = more
        self.values = self._room[:needed]


@dataclass(frozen=True)
class View:
    """The rows that one read can see, and their statistics."""

    visible: NDArray[np.bool_]
    texts: int
    passages: int
    mean_length: float


class Table:
    def __init__(self, width: int) -> None:
        self.rows: dict[str, int] = {}
        self.keys: list[str] = []
        self.digests: list[str] = []
        self.lengths = Column(np.int64)
        self.norms = Column(np.float64)
        self.first_passages = Column(np.int64)
        self.passage_counts = Column(np.int64)
        self.passages = Column(passage_type(width))
        self.passage_rows = Column(np.int64)
        self._shelves = Column(np.int64)
        self._shelf_numbers: dict[Hashable, int] = {}
        # Sorted runs of postings, oldest first, each less than half the size of the one before.
        self._runs: list[NDArray[np.uint64]] = []
        self._views: dict[Sees, View] = {}

    def append(self, entries: Sequence[Entry], features: Sequence[Features]) -> None:
        """Add texts under keys that are not in the table."""
        keys, digests, shelves = zip(*entries, strict=True)
        lengths, norms, passages, terms = zip(*features, strict=True)
        rows = range(len(self.keys), len(self.keys) + len(keys))
        counts = _sizes(passages) // self.passages.values.itemsize
        firsts = len(self.passages.values) + np.cumsum(counts) - counts
        self.rows.update(zip(keys, rows, strict=True))
        self.keys += keys
        self.digests += digests
        self.lengths.extend(lengths)
        self.norms.extend(norms)
        self.first_passages.extend(firsts)
        self.passage_counts.extend(counts)
        self.passages.extend(np.frombuffer(b"".join(passages), self.passages.values.dtype))
        self.passage_rows.extend(np.repeat(rows, counts))
        numbers = self._shelf_numbers
        self._shelves.extend([numbers.setdefault(shelf, len(numbers) + 1) for shelf in shelves])
        shifts = np.repeat(firsts << PASSAGE_SHIFT, _sizes(terms) // POSTING.itemsize).astype(POSTING)
        self._add_run(np.frombuffer(b"".join(terms), POSTING) + shifts)
        self._views.clear()

    def remove(self, key: str) -> None:
        if key in self.rows:
            self._shelves.values[self.rows.pop(key)] = REMOVED
            self._views.clear()

    def entries(self) -> list[Entry]:
        shelves = [None, *self._shelf_numbers]
        return [
            (key, self.digests[row], shelves[self._shelves.values[row]]) for key, row in self.rows.items()
        ]

    def view(self, sees: Sees) -> View:
        if sees not in self._views:
            if len(self._views) >= VIEWS_KEPT:
                self._views.clear()
            visible = np.array([False, *map(sees, self._shelf_numbers)], dtype=bool)[self._shelves.values]
            texts = int(visible.sum())
            self._views[sees] = View(
                visible=visible,
                texts=texts,
                passages=int(self.passage_counts.values[visible].sum()),
                mean_length=max(int(self.lengths.values[visible].sum()), 1) / max(texts, 1),
            )
        return self._views[sees]

    def occurrences(self, term: str, view: View) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The visible passages that hold a term, in order, and how often each does."""
        lowest = term_hash(term) << TERM_SHIFT
        # No posting equals either bound: a count is never zero, and no table has that many passages.
        bounds = np.array([lowest, lowest + (1 << TERM_SHIFT) - 1], POSTING)
        found = np.concatenate([run[slice(*run.searchsorted(bounds))] for run in self._runs])
        found = (found - bounds[0]).view(np.int64)
        if view.texts < len(self.keys):
            found = found[view.visible[self.passage_rows.values[found >> PASSAGE_SHIFT]]]
        return found >> PASSAGE_SHIFT, found & MOST_REPEATS

    def top(self, rows: NDArray[np.int64], scores: NDArray[np.float64], count: int) -> list[int]:
        """The best of these rows, in order. Ties break by key, at the cut too."""
        scores = scores[rows]
        if 0 < count < len(rows):
            kept = scores >= np.partition(scores, -count)[-count]
            rows, scores = rows[kept], scores[kept]
        pairs = zip((-scores).tolist(), rows.tolist(), strict=True)
        return [row for _, _, row in sorted((score, self.keys[row], row) for score, row in pairs)[:count]]

    def best_passage(self, row: int, scores: NDArray[np.float64]) -> int:
        first: int = self.first_passages.values.item(row)
        count: int = self.passage_counts.values.item(row)
        return first if count == 1 else first + int(scores[first : first + count].argmax())

    def span(self, passage: int) -> Span:
        start, end = self.passages.values["span"][passage].tolist()
        return start, end

    def _add_run(self, run: NDArray[np.uint64]) -> None:
        merged = [run]
        while self._runs and len(self._runs[-1]) <= 2 * sum(map(len, merged)):
            merged.append(self._runs.pop())
        self._runs.append(np.concatenate(merged))
        self._runs[-1].sort()


def _sizes(blobs: Sequence[bytes]) -> NDArray[np.int64]:
    return np.fromiter(map(len, blobs), np.int64, len(blobs))

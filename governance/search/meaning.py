"""How near texts are to a query in meaning: by their vectors, and then token by token."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from governance.search import vectors, words
from governance.search.encoder import Embedding
from governance.search.table import Table, View

LUCK = 0.03
TYPICAL_TOKENS = 30
FEWEST_TOKENS = 10
# Up to this share of a table, picking out the visible vectors costs less than comparing all.
FEW = 0.25


@dataclass(frozen=True)
class Cosines:
    passages: NDArray[np.float64]  # by passage
    best: NDArray[np.float64]  # by row, of its nearest passage
    whole: NDArray[np.float64]  # by row, of all its passages together


def cosines(vector: NDArray[np.int8], table: Table, view: View) -> Cosines:
    """Right for the rows that the view sees. The others may be left at zero."""
    stored, firsts = table.passages.values["vector"], table.first_passages.values
    if view.passages > FEW * len(stored):
        return _cosines(vector, stored, firsts, table.norms.values)
    rows = np.flatnonzero(view.visible)
    counts = table.passage_counts.values[rows]
    starts = np.cumsum(counts) - counts
    passages = np.repeat(firsts[rows] - starts, counts) + np.arange(view.passages)
    seen = _cosines(vector, stored[passages], starts, table.norms.values[rows])
    every = Cosines(np.zeros(len(stored)), np.zeros(len(firsts)), np.zeros(len(firsts)))
    every.passages[passages], every.best[rows], every.whole[rows] = seen.passages, seen.best, seen.whole
    return every


def _cosines(
    vector: NDArray[np.int8], stored: NDArray[np.int8], firsts: NDArray[np.int64], norms: NDArray[np.float64]
) -> Cosines:
    unit = vectors.unit_length(len(vector))
    dots = vectors.dots(stored, vector[np.newaxis])[:, 0]
    return Cosines(
        passages=dots / (unit * unit),
        best=np.maximum.reduceat(dots, firsts) / (unit * unit),
        whole=np.add.reduceat(dots, firsts, dtype=np.int64) / (unit * norms),
    )


def late_interaction(
    query: Embedding, rarity: dict[str, float], passages: list[bytes]
) -> NDArray[np.float64]:
    """For each passage, the mean of each query token's cosine to its nearest. Rare words weigh more."""
    best, counts = vectors.best_cosines(vectors.quantise(query.tokens), passages)
    usual = sum(rarity.values()) / len(rarity) if rarity else 1.0
    weights = [
        math.sqrt(max((rarity.get(term, usual) for term in words.terms(word)), default=usual))
        for word in query.words
    ]
    total = np.zeros(len(passages))
    for column, weight in zip(best.T, weights, strict=True):
        total += weight * column
    total /= sum(weights)
    total -= luck(np.maximum(counts, FEWEST_TOKENS) / TYPICAL_TOKENS)
    return total


def luck(tries: NDArray[np.int64] | NDArray[np.float64]) -> NDArray[np.float64]:
    """How much of the best of so many cosines is owed to their number."""
    # numpy's logarithm can differ in its last bit with the processor.
    return np.array([LUCK * math.log(count) for count in tries.tolist()])

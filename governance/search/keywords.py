"""BM25 over the texts that a read can see."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from governance.search import words
from governance.search.table import Table, View

SATURATION = 1.2
LENGTH_EFFECT = 0.5
# Rarity is reckoned as if this many unrelated texts were there too, so that it makes sense for one text.
IMAGINED_TEXTS = 10


@dataclass(frozen=True)
class Keywords:
    scores: NDArray[np.float64]  # by row; 1 for a text of average length that has each term once
    share: NDArray[np.float64]  # by row: the share of the query's terms that it has
    exact: NDArray[np.float64]  # by row: the share of the query that is identifiers which it spells alike
    coverage: NDArray[np.float64]  # by passage: the share of the query's rarity that it holds
    rarity: dict[str, float]  # by term


def match(query: str, table: Table, view: View) -> Keywords:
    """Sums run term by term in the query's order, so a row's position cannot change its score."""
    identifiers = words.identifiers(query)
    scores, exact = np.zeros(len(table.keys)), np.zeros(len(table.keys))
    matched = np.zeros(len(table.keys), np.int32)
    coverage = np.zeros(len(table.passages.values))
    rarity = {}
    for term in dict.fromkeys(words.terms(query)):
        passages, repeats = table.occurrences(term, view)
        rows, repeats = _by_row(table.passage_rows.values[passages], repeats)
        rarity[term] = math.log((view.texts + IMAGINED_TEXTS + 1) / (len(rows) + 0.5))
        length = 1 - LENGTH_EFFECT + LENGTH_EFFECT / view.mean_length * table.lengths.values[rows]
        scores[rows] += rarity[term] * (SATURATION + 1) * repeats / (repeats + SATURATION * length)
        matched[rows] += 1
        coverage[passages] += rarity[term]
        if term in identifiers:
            exact[rows] += identifiers[term]
    # Dividing by what the query could score, and not by the best score, keeps a weak match weak.
    possible = sum(rarity.values()) or 1
    return Keywords(scores / possible, matched / max(len(rarity), 1), exact, coverage / possible, rarity)


def _by_row(
    rows: NDArray[np.int64], repeats: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Add up the passages of each row, which stand together."""
    is_first = np.ones(len(rows), bool)
    is_first[1:] = rows[1:] != rows[:-1]
    if is_first.all():
        return rows, repeats
    return rows[is_first], np.add.reduceat(repeats, np.flatnonzero(is_first))

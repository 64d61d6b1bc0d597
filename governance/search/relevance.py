"""What counts as an answer. Evidence is compared with what the best unrelated text reaches by chance."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from governance.search.keywords import Keywords
from governance.search.meaning import LUCK
from governance.search.table import View

# Once there is an answer, another text is listed beside it with these shares of the bar and of its evidence.
SHARE_OF_BAR = 0.7
SHARE_OF_BEST = 0.5


@dataclass(frozen=True)
class Bars:
    answer: float  # unless some text reaches this, the search is a miss
    strong: float  # and unless some text reaches this, it is weak


KEYWORD_BARS = Bars(answer=0.15, strong=0.5)


def hybrid_bars(*, passages: int, query_terms: int) -> Bars:
    """Higher among more passages, where luck goes further; lower for a long query, matched only in part."""
    luck = LUCK * math.log(min(max(passages, 50), 1000) / 1000)
    length = 0.08 * math.log(min(max(query_terms, 4), 12) / 4)
    answer = max(0.37 + luck - length, 0.24)
    return Bars(answer=answer, strong=answer + 0.1)


def judge(
    evidence: NDArray[np.float64], words: Keywords, view: View, bars: Bars
) -> tuple[NDArray[np.int64], bool]:
    """The relevant rows, and whether even the best of them is weak."""
    best = float(evidence[view.visible].max())
    # Whatever the model thinks, a text that has all of a query's words, or its identifier, answers it.
    named = words.exact > 0
    relevant = named | (words.share == 1)
    if best >= bars.answer:
        relevant |= view.visible & (evidence >= max(SHARE_OF_BAR * bars.answer, SHARE_OF_BEST * best))
    rows = np.flatnonzero(relevant)
    return rows, bool(len(rows) and best < bars.strong and not named.any())

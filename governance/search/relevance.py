"""What counts as an answer. Scores are compared with what the best unrelated text reaches by chance."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Bars:
    answer: float  # unless the best score reaches this, the search is a miss
    strong: float  # and unless it reaches this, it is weak

    def company(self, best: float) -> float:
        """What a text must score to be listed beside the best one."""
        return max(0.7 * self.answer, 0.5 * best) if best >= self.answer else math.inf


KEYWORD_BARS = Bars(answer=0.2, strong=0.5)


def hybrid_bars(*, passages: int, query_tokens: int) -> Bars:
    """Chance scores rise with the passages searched, and fall as a query has more tokens to match."""
    chance = 0.02 * math.log(min(max(passages, 10), 1000) / 1000) - 0.05 * math.log(
        min(max(query_tokens, 2), 12) / 4
    )
    return Bars(answer=0.34 + chance, strong=0.45 + chance)

"""Look-alikes: texts that a reviewer should see side by side. They inform a decision and never make it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from governance.search import keywords, meaning, vectors
from governance.search.encoder import Encoder
from governance.search.ranking import DIGITS, Hit
from governance.search.table import Table, View
from governance.search.text import PASSAGE_CHARS, Text, split

# Two long texts on one subject are nearer than two short ones that say the same.
LEAST_COSINE_SHORT = 0.55
LEAST_COSINE_LONG = 0.7
LONG_CHARS = 400
LEAST_SHARED_TERMS = 0.6


@dataclass(frozen=True)
class Probe:
    opening: str
    vector: NDArray[np.int8] | None


def probe(text: Text, encoder: Encoder | None) -> Probe:
    """A text is known by its first passage, so a long one costs no more than a short one."""
    opening = text.passage(split(text.body[: PASSAGE_CHARS + 1])[0])
    if encoder and encoder.can_read(opening):
        return Probe(opening, vectors.quantise(encoder.embed(opening).whole))
    return Probe(opening, None)


def look_alikes(probe: Probe, table: Table, view: View, limit: int) -> list[Hit]:
    if not view.texts:
        return []
    if probe.vector is None:
        part, least = "keywords", LEAST_SHARED_TERMS
        passages = keywords.match(probe.opening, table, view).coverage
    else:
        length = min(len(probe.opening) / LONG_CHARS, 1)
        part, least = "meaning", LEAST_COSINE_SHORT + length * (LEAST_COSINE_LONG - LEAST_COSINE_SHORT)
        passages = meaning.cosines(probe.vector, table, view).passages
    scores = np.maximum.reduceat(passages, table.first_passages.values).clip(max=1).round(DIGITS)
    hits = []
    for row in table.top(np.flatnonzero(view.visible & (scores >= least)), scores, limit):
        score = float(scores[row])
        hits.append(Hit(table.keys[row], score, table.span(table.best_passage(row, passages)), {part: score}))
    return hits

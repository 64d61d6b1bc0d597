"""One search: score every visible text cheaply, rescore the best token by token, and keep the relevant."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from governance.search import keywords, meaning, relevance, vectors
from governance.search.encoder import Embedding
from governance.search.table import Table, View
from governance.search.text import Span

KEYWORD_WEIGHT = 0.1
MEANING_WEIGHT = 0.35
TOKEN_WEIGHT = 0.55
CANDIDATES = 60
PASSAGES_PER_CANDIDATE = 2
DIGITS = 4

ReadTokens = Callable[[list[int]], list[bytes]]


@dataclass(frozen=True)
class Hit:
    key: str
    score: float
    span: Span  # the excerpt, as offsets in the body
    parts: Mapping[str, float]  # what the score is the sum of


@dataclass(frozen=True)
class Ranking:
    hits: list[Hit]
    total: int  # relevant texts, before offset and limit
    weak: bool


def top(rows: NDArray[np.int64], scores: NDArray[np.float64], table: Table, count: int) -> list[int]:
    """The best of these rows, in order. Ties break by key, at the cut too."""
    scores = scores[rows]
    if 0 < count < len(rows):
        kept = scores >= np.partition(scores, -count)[-count]
        rows, scores = rows[kept], scores[kept]
    pairs = zip((-scores).tolist(), rows.tolist(), strict=True)
    return [row for *_, row in sorted((score, table.keys[row], row) for score, row in pairs)[:count]]


class Search:
    """Without an embedding of the query, keywords alone decide."""

    def __init__(
        self, query: str, embedding: Embedding | None, table: Table, view: View, read_tokens: ReadTokens
    ) -> None:
        self._table, self._view = table, view
        self._keywords = keywords.match(query, table, view)
        self._passage_scores = self._keywords.coverage
        self._excerpts: dict[int, int] = {}
        self._parts = {"keywords": self._keywords.scores}
        self._bars = relevance.KEYWORD_BARS
        self._judged = self._keywords.scores
        if embedding:
            self._add_meaning(embedding)
            self._rescore(embedding, read_tokens)

    def page(self, *, limit: int, offset: int) -> Ranking:
        parts = {**self._parts, "identifier": self._keywords.exact}
        unnamed = sum(self._parts.values(), np.zeros(1))
        best = float(unnamed[self._view.visible].max())
        # Whatever the model thinks, a text that has all the query's words, or its identifier, answers it.
        literal = self._keywords.complete | (self._keywords.exact > 0)
        relevant = np.flatnonzero(self._view.visible & (literal | (self._judged >= self._bars.company(best))))
        scores = (unnamed + self._keywords.exact).round(DIGITS)
        rows = top(relevant, scores, self._table, offset + limit)
        hits = [
            Hit(
                key=self._table.keys[row],
                score=float(scores[row]),
                span=self._table.span(self._excerpts.get(row) or self._best_passages(row)[0]),
                parts={name: round(float(part[row]), DIGITS) for name, part in parts.items()},
            )
            for row in rows[offset:]
        ]
        return Ranking(hits, len(relevant), weak=bool(rows and scores[rows[0]] < self._bars.strong))

    def _add_meaning(self, embedding: Embedding) -> None:
        cosines = meaning.cosines(vectors.quantise(embedding.whole), self._table)
        self._passage_scores = self._keywords.coverage + cosines.passages
        self._parts = {
            "keywords": KEYWORD_WEIGHT * self._keywords.scores,
            "meaning": MEANING_WEIGHT / 2 * (cosines.best + cosines.whole),
        }
        self._bars = relevance.hybrid_bars(passages=self._view.passages, query_tokens=len(embedding.words))

    def _rescore(self, embedding: Embedding, read_tokens: ReadTokens) -> None:
        rough = self._parts["keywords"] + self._parts["meaning"]
        visible = np.flatnonzero(self._view.visible)
        candidates = top(visible, rough + self._keywords.exact, self._table, CANDIDATES)
        pairs = [(row, passage) for row in candidates for passage in self._best_passages(row)]
        tokens = read_tokens([passage for _, passage in pairs])
        late = meaning.late_interaction(embedding, self._keywords.rarity, tokens)
        best: dict[int, float] = {}
        for (row, passage), score in zip(pairs, late.tolist(), strict=True):
            if score > best.get(row, -1):
                best[row], self._excerpts[row] = score, passage
        self._parts["tokens"] = np.zeros(len(rough))
        self._parts["tokens"][candidates] = [TOKEN_WEIGHT * best[row] for row in candidates]
        # The others rank after the candidates, and are judged by the parts that they have.
        self._judged = rough / (1 - TOKEN_WEIGHT)
        self._judged[candidates] = rough[candidates] + self._parts["tokens"][candidates]

    def _best_passages(self, row: int) -> list[int]:
        own = self._table.passages_of(row)
        if own.stop - own.start == 1:
            return [own.start]
        order = np.argsort(-self._passage_scores[own], kind="stable")[:PASSAGES_PER_CANDIDATE]
        return [own.start + number for number in order.tolist()]

"""One search: score every visible text cheaply, rescore the best token by token, and keep the relevant."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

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
DIGITS = 4

ReadTokens = Callable[[list[int]], list[bytes]]


class Hit(NamedTuple):
    key: str
    score: float
    span: Span  # the excerpt, as offsets in the body
    parts: Mapping[str, float]  # what the score is the sum of


@dataclass(frozen=True)
class Ranking:
    hits: list[Hit]
    total: int  # relevant texts, before offset and limit
    weak: bool


@dataclass(frozen=True)
class Scoring:
    parts: dict[str, NDArray[np.float64]]  # by row; their sum decides the order
    evidence: NDArray[np.float64]  # by row; decides what is relevant at all
    passages: NDArray[np.float64]  # by passage; decides the excerpt
    bars: relevance.Bars


def rank(
    query: str,
    embedding: Embedding | None,
    table: Table,
    view: View,
    read_tokens: ReadTokens,
    *,
    limit: int,
    offset: int,
) -> Ranking:
    """Without an embedding of the query, keywords alone decide."""
    words = keywords.match(query, table, view)
    if embedding:
        scoring = _hybrid(words, embedding, table, view, read_tokens)
    else:
        # A word that every text has scores little, but it is still a word of the query.
        evidence = np.maximum(words.scores, words.share / 2)
        scoring = Scoring({"keywords": words.scores}, evidence, words.coverage, relevance.KEYWORD_BARS)
    parts = scoring.parts | {"identifier": words.exact}
    scores = sum(parts.values(), np.zeros(1)).round(DIGITS)
    relevant, weak = relevance.judge(scoring.evidence, words, view, scoring.bars)
    rows = table.top(relevant, scores, offset + limit)[offset:]
    shown = np.transpose([part[rows] for part in parts.values()]).round(DIGITS).tolist()
    hits = [
        Hit(
            key=table.keys[row],
            score=float(scores[row]),
            span=table.span(table.best_passage(row, scoring.passages)),
            parts=dict(zip(parts, values, strict=True)),
        )
        for row, values in zip(rows, shown, strict=True)
    ]
    return Ranking(hits, len(relevant), weak)


def _hybrid(
    words: keywords.Keywords, embedding: Embedding, table: Table, view: View, read_tokens: ReadTokens
) -> Scoring:
    cosines = meaning.cosines(vectors.quantise(embedding.whole), table, view)
    passages = words.coverage + cosines.passages
    parts = {
        "keywords": KEYWORD_WEIGHT * words.scores,
        "meaning": MEANING_WEIGHT / 2 * (cosines.best + cosines.whole),
        # The rest of the texts get nothing here, and so rank after the candidates.
        "tokens": np.zeros(len(table.keys)),
    }
    rough = parts["keywords"] + parts["meaning"] + words.exact
    candidates = table.top(np.flatnonzero(view.visible), rough, CANDIDATES)
    tokens = read_tokens([table.best_passage(row, passages) for row in candidates])
    late = meaning.late_interaction(embedding, words.rarity, tokens)
    luck = meaning.luck(table.passage_counts.values[candidates])
    parts["tokens"][candidates] = TOKEN_WEIGHT * np.maximum(late - luck, 0)
    # A long text answers a question if one passage does, whatever the others are about.
    evidence = cosines.best.copy()
    evidence[candidates] = (evidence[candidates] + late) / 2
    bars = relevance.hybrid_bars(passages=view.passages, query_terms=len(words.rarity))
    return Scoring(parts, evidence, passages, bars)

"""What search derives from a text, packed so that an index loads many at once without parsing them."""

import math
import os
import zlib
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from governance.search import vectors, words
from governance.search.encoder import Encoder
from governance.search.engine import Engine
from governance.search.text import Span, Text, split

# A posting is one integer: a term's hash, then a passage's number, then how often the term occurs there.
POSTING = np.dtype("<u8")
TERM_SHIFT = 32
PASSAGE_SHIFT = 8
MOST_REPEATS = 255

MOST_THREADS = 4
# A process cannot end before its workers have done what is queued.
MOST_QUEUED = 32
# As many as a text of 1 MB can have. They take about 20 MB.
PARTS_REMEMBERED = 3500

Embedded = tuple[NDArray[np.int8], bytes]


class Features(NamedTuple):
    length: int  # in terms
    norm: float  # of the sum of its passages' vectors
    passages: bytes  # an array of `passage_type`
    terms: bytes  # an array of postings


def passage_type(width: int) -> np.dtype[np.void]:
    return np.dtype([("span", "<u4", (2,)), ("vector", "i1", (width,))])


def term_hash(term: str) -> int:
    """The same in every process, so no vocabulary is stored or shared."""
    return zlib.crc32(term.encode())


def derive(texts: Sequence[Text], engine: Engine) -> Iterator[tuple[Features, list[bytes]]]:
    """Each text's features, with the token vectors of each of its passages."""
    spans = [split(text.body) for text in texts]
    passages = [(text, span) for text, own in zip(texts, spans, strict=True) for span in own]
    embedded = _embed_all(engine.encoder, passages) if engine.encoder else iter(())
    for text, own in zip(texts, spans, strict=True):
        pairs = list(islice(embedded, len(own)))
        yield _pack(text, own, [vector for vector, _ in pairs], engine), [tokens for _, tokens in pairs]


def _embed_all(encoder: Encoder, passages: Sequence[tuple[Text, Span]]) -> Iterator[Embedded]:
    """The model runs outside Python's lock, and embeds each passage alone, so threads change no result."""
    queued: deque[Future[Embedded]] = deque()
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as workers:
        for passage in passages:
            queued.append(workers.submit(embed, encoder, passage))
            if len(queued) >= MOST_QUEUED:
                yield queued.popleft().result()
        yield from (future.result() for future in queued)


def embed(encoder: Encoder, passage: tuple[Text, Span]) -> Embedded:
    """A passage's vector and its tokens' vectors, as they are stored."""
    text, span = passage
    is_part = span != (0, len(text.body))
    return (_embed_part if is_part else _embed_words)(encoder, text.passage(span))


def _embed_words(encoder: Encoder, passage: str) -> Embedded:
    embedding = encoder.embed(passage)
    return vectors.quantise(embedding.whole), vectors.signs(embedding.tokens)


# An edit of a long text leaves most of its passages as they were.
_embed_part = lru_cache(maxsize=PARTS_REMEMBERED)(_embed_words)


def _pack(text: Text, spans: list[Span], embedded: list[NDArray[np.int8]], engine: Engine) -> Features:
    passages = np.zeros(len(spans), passage_type(engine.width))
    passages["span"] = spans
    passages["vector"] = embedded or 0
    # The title counts twice, and only in the first passage.
    parts = [f"{text.title}\n{text.passage(spans[0])}", *(text.body[start:end] for start, end in spans[1:])]
    counts = [Counter(map(term_hash, words.terms(part))) for part in parts]
    postings = [
        term << TERM_SHIFT | number << PASSAGE_SHIFT | min(repeats, MOST_REPEATS)
        for number, counted in enumerate(counts)
        for term, repeats in counted.items()
    ]
    whole = passages["vector"].sum(axis=0, dtype=np.int64)
    return Features(
        length=sum(counted.total() for counted in counts),
        norm=math.sqrt(whole @ whole) or 1.0,
        passages=passages.tobytes(),
        terms=np.array(postings, POSTING).tobytes(),
    )

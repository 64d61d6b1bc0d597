"""What search derives from a text, packed so that an index loads many at once without parsing them."""

import math
import zlib
from collections import Counter
from typing import NamedTuple

import numpy as np

from governance.search import vectors, words
from governance.search.engine import Engine
from governance.search.text import Text, split

# A posting is one integer: a term's hash, then a passage's number, then how often the term occurs there.
POSTING = np.dtype("<u8")
TERM_SHIFT = 32
PASSAGE_SHIFT = 8
MOST_REPEATS = 255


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


def derive(text: Text, engine: Engine) -> tuple[Features, list[bytes]]:
    """A text's features, and the token vectors of each of its passages."""
    spans = split(text.body)
    passages = np.zeros(len(spans), passage_type(engine.width))
    passages["span"] = spans
    tokens = []
    if engine.encoder:
        for number, span in enumerate(spans):
            embedding = engine.encoder.embed(text.passage(span))
            passages["vector"][number] = vectors.quantise(embedding.whole)
            tokens.append(vectors.signs(embedding.tokens))
    # The title counts twice, and only in the first passage.
    parts = [f"{text.title}\n{text.passage(spans[0])}", *(text.body[start:end] for start, end in spans[1:])]
    counts = [Counter(map(term_hash, words.terms(part))) for part in parts]
    postings = [
        term << TERM_SHIFT | number << PASSAGE_SHIFT | min(repeats, MOST_REPEATS)
        for number, counted in enumerate(counts)
        for term, repeats in counted.items()
    ]
    whole = passages["vector"].sum(axis=0, dtype=np.int64)
    features = Features(
        length=sum(counted.total() for counted in counts),
        norm=math.sqrt(whole @ whole) or 1.0,
        passages=passages.tobytes(),
        terms=np.array(postings, POSTING).tobytes(),
    )
    return features, tokens

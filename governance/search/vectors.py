"""Vectors as small integers. Their dot products are exact, whatever the order of summing."""

import math

import numkong
import numpy as np
from numpy.typing import NDArray

# Steps to a typical component. A byte then holds six times that, which few components pass.
STEPS = 20
# Keeping only a vector's signs shrinks its cosines by this factor, on average.
SIGN_SHRINKAGE = math.sqrt(2 / math.pi)


def unit_length(width: int) -> float:
    """The length of every quantised vector."""
    return STEPS * math.sqrt(width)


def quantise(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    scale = unit_length(vectors.shape[-1]) / np.linalg.norm(vectors, axis=-1, keepdims=True)
    quantised: NDArray[np.int8] = np.rint(vectors * scale).clip(-127, 127).astype(np.int8)
    return quantised


def signs(vectors: NDArray[np.float32]) -> bytes:
    """One bit for each component: a thirty-second of the size, and as good for ranking."""
    return np.packbits(vectors > 0, axis=1).tobytes()


def dots(rows: NDArray[np.int8], others: NDArray[np.int8]) -> NDArray[np.int32]:
    """A column for each of `others`."""
    return np.asarray(numkong.dots_packed(rows, numkong.dots_pack(others, dtype="int8")))


def best_cosines(
    tokens: NDArray[np.int8], passages: list[bytes]
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """For each passage, each token's cosine to the nearest of its `signs`; and how many it has."""
    width = tokens.shape[1]
    row_bytes = math.ceil(width / 8)
    counts = np.array([len(passage) // row_bytes for passage in passages])
    best = np.zeros((len(passages), len(tokens)))
    if counts.any():
        packed = np.frombuffer(b"".join(passages), np.uint8).reshape(-1, row_bytes)
        bits = np.unpackbits(packed, axis=1, count=width).view(np.int8)
        starts = (np.cumsum(counts) - counts)[counts > 0]
        # A bit b stands for the sign 2b - 1.
        best[counts > 0] = 2 * np.maximum.reduceat(dots(bits, tokens), starts) - tokens.sum(axis=1)
    return best / (unit_length(width) * math.sqrt(width) * SIGN_SHRINKAGE), counts

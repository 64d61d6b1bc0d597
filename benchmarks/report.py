"""Timings, and the tables that show them."""

import math
import sys
import time
from collections.abc import Callable, Iterable, Sequence


def timed(work: Callable[[], object]) -> float:
    """Milliseconds."""
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def percentile(samples: Iterable[float], rank: int) -> float:
    """By nearest rank, so it is always a value that was measured."""
    ordered = sorted(samples)
    return ordered[max(math.ceil(len(ordered) * rank / 100) - 1, 0)]


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Markdown. Floats keep about three digits."""
    lines = [header, ["---"] * len(header), *([_cell(value) for value in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def progress(message: str) -> None:
    """On stderr, so that stdout is the table alone."""
    print(message, file=sys.stderr, flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)

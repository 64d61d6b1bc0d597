"""The weekly chart, in percent, so that it fits any width while its text keeps its size."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from governance.health import Week

_GRID_LINES = 4
# Shares of one week's width.
_BAR, _GAP = 0.32, 0.05


class Bar(NamedTuple):
    series: str
    amount: int
    x: float
    y: float
    width: float
    height: float


class Column(NamedTuple):
    week: Week
    middle: float
    bars: list[Bar]


class Chart(NamedTuple):
    grid: list[tuple[int, float]]  # a count and its height on the chart
    columns: list[Column]


def weekly(weeks: Sequence[Week]) -> Chart:
    """Proposals stand beside a stack of that week's approvals and rejections."""
    step = _grid_step(max(max(week.proposed, week.approved + week.rejected) for week in weeks))
    unit, slot = 100 / (step * _GRID_LINES), 100 / len(weeks)

    def column(week: Week, middle: float) -> Column:
        left, right = middle - (_BAR + _GAP / 2) * slot, middle + _GAP / 2 * slot
        stacks = [
            ("proposed", week.proposed, left, 0),
            ("approved", week.approved, right, 0),
            ("rejected", week.rejected, right, week.approved),
        ]
        bars = [
            Bar(series, count, x, 100 - (below + count) * unit, _BAR * slot, count * unit)
            for series, count, x, below in stacks
            if count
        ]
        return Column(week, middle, bars)

    return Chart(
        grid=[(line * step, 100 - line * step * unit) for line in range(_GRID_LINES + 1)],
        columns=[column(week, (place + 0.5) * slot) for place, week in enumerate(weeks)],
    )


def _grid_step(highest: int) -> int:
    round_numbers = (int(digit * 10**power) for power in itertools.count() for digit in (1, 2, 3, 5))
    return next(step for step in round_numbers if step * _GRID_LINES >= highest)

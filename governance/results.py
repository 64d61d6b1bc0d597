"""The object that an operation returns, and how it is kept within the size that clients accept."""

import json
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Any

from governance import limits

Result = dict[str, Any]


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def largest_that_fits(build: Callable[[int], Result], most: int, budget: int = limits.RESULT_CHARS) -> Result:
    """`build(n)` for the largest n, up to `most`, whose JSON is within the budget."""
    whole = build(most)
    if len(to_json(whole)) <= budget:
        return whole
    return build(bisect_right(range(1, most), budget, key=lambda n: len(to_json(build(n)))))


def page(
    name: str, items: list[Result], *, total: int, offset: int, message: str = "", **extra: Any
) -> Result:
    """As many of the items as fit, with the count of those left out and the way to them."""

    def first(count: int) -> Result:
        omitted = max(total - offset - count, 0)
        more = f"{omitted} more: call again with offset={offset + count}." if omitted else ""
        return {
            name: items[:count],
            "omitted": omitted,
            "next_offset": offset + count if omitted else None,
            **extra,
            "message": " ".join(filter(None, [message, more])),
        }

    return largest_that_fits(first, len(items))


def page_of_one(name: str, item: Result, *, long_fields: Sequence[str], offset: int, **extra: Any) -> Result:
    """One item whose long fields, read end to end as one text, are paged by character offset."""
    length = _length(item, long_fields)

    def part(size: int) -> Result:
        end = offset + size
        omitted = max(length - end, 0)
        return {
            name: [window(item, long_fields, offset, end)],
            "omitted": omitted,
            "next_offset": end if omitted else None,
            **extra,
            "message": f"{omitted} more characters: call again with offset={end}." if omitted else "",
        }

    return largest_that_fits(part, min(max(length - offset, 0), limits.RESULT_CHARS))


def window(item: Result, long_fields: Sequence[str], start: int, end: int) -> Result:
    """The item with only that stretch of its long fields. A list's entry goes whole where it starts."""
    if start == 0 and end >= _length(item, long_fields):
        return item
    shown: Result = item | {"truncated": True}
    position = 0
    for field in filter(item.__contains__, long_fields):
        if isinstance(value := item[field], str):
            shown[field] = value[max(start - position, 0) : max(end - position, 0)]
            position += len(value)
            continue
        shown[field] = []
        for entry in value:
            if start <= position < end:
                shown[field].append(entry)
            position += len(entry)
    return shown


def _length(item: Result, long_fields: Sequence[str]) -> int:
    values = (item.get(field, "") for field in long_fields)
    return sum(len(value) if isinstance(value, str) else sum(map(len, value)) for value in values)

"""Checks on what callers send. Each error names the field and the fix, and never repeats the value."""

import re
from collections.abc import Sequence
from enum import Enum
from typing import TypeVar

from governance import limits
from governance.errors import Invalid
from governance.invisible import find_hiding
from governance.secret_scan import find_secret

Choice = TypeVar("Choice", bound=Enum)

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_FURTHEST_OFFSET = 10**9


def storable(field: str, value: str, *, max_chars: int) -> str:
    """Text of a bounded length that both databases can hold."""
    if len(value) > max_chars:
        raise Invalid(field, f"is {len(value):,} characters; the limit is {max_chars:,}. Shorten it.")
    if match := _UNSTORABLE.search(value):
        kind = "a NUL" if match[0] == "\0" else "a lone surrogate"
        raise Invalid(field, f"has {kind} {_where(value, match.start())}. Remove it, and send valid UTF-8.")
    return value


def query(field: str, value: str) -> str:
    return storable(field, value, max_chars=limits.QUERY_CHARS).strip()


def within_size(field: str, *parts: str) -> None:
    if sum(len(part.encode(errors="replace")) for part in parts) > limits.TEXT_BYTES:
        raise Invalid(field, f"is over the limit of 1 MB ({limits.TEXT_BYTES:,} bytes). Split or shorten it.")


def text(field: str, value: str, *, max_chars: int = limits.TEXT_BYTES) -> str:
    """Text fit to keep and to show to a reviewer: nothing hidden in it, and no secret."""
    within_size(field, value)
    storable(field, value, max_chars=max_chars)
    if (position := find_hiding(value)) is not None:
        raise Invalid(
            field,
            f"has the invisible character U+{ord(value[position]):04X} {_where(value, position)}, "
            "which could hide text from a reviewer. Remove it.",
        )
    if secret := find_secret(value):
        kind, position = secret
        raise Invalid(
            field,
            f"seems to hold {kind} {_where(value, position)}. Secrets are never stored: "
            "put a placeholder such as <secret> in its place.",
        )
    return value


def line(field: str, value: str, *, max_chars: int) -> str:
    return " ".join(text(field, value, max_chars=max_chars).split())


def lines(field: str, values: Sequence[str], *, max_items: int, max_chars: int) -> list[str]:
    if len(values) > max_items:
        raise Invalid(
            field, f"has {len(values):,} items; the limit is {max_items}. Keep those that matter most."
        )
    screened = (text(field, value, max_chars=max_chars).strip() for value in values)
    return list(dict.fromkeys(filter(None, screened)))


def required(field: str, value: str) -> str:
    if not value.strip():
        raise Invalid(field, "is empty. Give it some text.")
    return value


def choice(field: str, value: str, options: type[Choice]) -> Choice:
    try:
        return options(value.strip().lower())
    except ValueError:
        raise Invalid(field, f"must be one of: {', '.join(option.value for option in options)}.") from None


def identifier(field: str, value: str) -> str:
    """Screened first, since a secret in lower case would no longer be recognised, or redacted."""
    return text(field, value, max_chars=limits.SLUG_CHARS).strip().lower()


def limit(value: int) -> int:
    """A page size. More than a result can hold is no error, since the result counts what it omits."""
    if value < 1:
        raise Invalid("limit", "must be 1 or more.")
    return min(value, limits.PAGE_ITEMS)


def offset(value: int) -> int:
    if not 0 <= value <= _FURTHEST_OFFSET:
        raise Invalid("offset", f"must be from 0 to {_FURTHEST_OFFSET:,}.")
    return value


def _where(value: str, position: int) -> str:
    line_number = value.count("\n", 0, position) + 1
    column = position - value.rfind("\n", 0, position)
    return f"at line {line_number}, column {column}"

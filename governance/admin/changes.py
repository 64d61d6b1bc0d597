"""What differs between two states of a record, a note or an account."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Change(NamedTuple):
    name: str
    before: str
    after: str


def changes(before: Mapping[str, Any] | None, after: Mapping[str, Any] | None) -> list[Change]:
    before, after = before or {}, after or {}
    fields = (
        Change(name.replace("_", " "), _as_text(before.get(name)), _as_text(after.get(name)))
        for name in {**after, **before}
    )
    return [field for field in fields if field.before != field.after]


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{name}: {_as_text(each)}" for name, each in sorted(value.items()))
    if isinstance(value, list):
        return "\n".join(map(_as_text, value))
    return "" if value is None else str(value)

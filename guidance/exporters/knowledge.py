"""Approved records as JSON Lines that import back, or as one markdown document."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from governance.drafts import OWN_FIELDS
from governance.results import Result, to_json
from guidance.exporters.agents_md import contained

# Readers that split lines the Unicode way would break a record at these.
_LINE_BREAKS = {ord(character): f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}


def json_lines(records: Iterable[Result]) -> Iterator[str]:
    for record in records:
        arguments = {name: value for name, value in record.items() if name != "id"}
        yield to_json(arguments).translate(_LINE_BREAKS) + "\n"


def document(records: Iterable[Result]) -> Iterator[str]:
    """Ids start with their type, so records come grouped by it."""
    for record_type, group in groupby(records, key=lambda record: record["type"]):
        yield f"# {record_type.capitalize()}s\n\n"
        yield from map(_section, group)


def _section(record: Result) -> str:
    facts = {
        "Id": [record["id"]],
        "Project": [record.get("project")],
        "Room": [record.get("room")],
        "Tags": record.get("tags", []),
        "Evidence": record.get("evidence", []),
    }
    listed = (f"- {name}: {', '.join(map(_code, values))}" for name, values in facts.items() if any(values))
    details = (
        f"**{name.replace('_', ' ').capitalize()}**\n\n{contained(record[name])}"
        for name in OWN_FIELDS[record["type"]]
        if name in record
    )
    title = record["title"].replace("<", "\\<")
    return "\n\n".join([f"## {title}", "\n".join(listed), contained(record["content"]), *details, "---\n\n"])


def _code(value: str) -> str:
    text = " ".join(value.split())
    ticks = "`" * (text.count("`") + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"

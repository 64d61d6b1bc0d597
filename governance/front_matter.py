"""The YAML block that may open a markdown file. Every value is text, a list or a mapping, as typed."""

import re
from dataclasses import dataclass, field
from typing import Any

from governance import yaml_text
from governance.yaml_text import YamlError

_OPENING = re.compile(r"\ufeff?\s*---[ \t]*\r?\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.MULTILINE)
_KEY = re.compile(r"^([\w-]+(?: [\w-]+)?)[ \t]*:(?!//)", re.MULTILINE)
_FIRST_ENTRY = re.compile(r"^[ \t]*[^#\s].*", re.MULTILINE)


@dataclass(frozen=True)
class Document:
    """`head + body` is the file, byte for byte. With an `error`, `fields` holds what could still be read."""

    head: str
    body: str
    fields: dict[str, Any] = field(default_factory=dict)
    error: YamlError | None = None

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return value.strip() if isinstance(value, str) else ""

    def texts(self, key: str) -> list[str]:
        """A list's entries. A lone value counts as a list of one."""
        value = self.fields.get(key)
        entries = value if isinstance(value, list) else [value]
        return [entry.strip() for entry in entries if isinstance(entry, str) and entry.strip()]


def read(text: str) -> Document:
    """Split off the front matter and read it, with keys in lower case. Never raises."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    if not opening or not closing or _is_prose(source := text[opening.end() : closing.start()]):
        return Document("", text)
    error = None
    try:
        fields = yaml_text.load(source, first_line=opening.group().count("\n") + 1)
    except YamlError as caught:
        fields, error = _read_key_by_key(source[: yaml_text.MAX_CHARS]), caught
    lowered = {key.lower(): value for key, value in fields.items()}
    return Document(text[: closing.end()], text[closing.end() :], lowered, error)


def _is_prose(source: str) -> bool:
    """A file may open with a horizontal rule, and what follows that is body."""
    entry = _FIRST_ENTRY.search(source)
    if entry is None:
        return "#" in source
    return not _KEY.match(entry.group().strip().replace('"', "").replace("'", ""))


def _read_key_by_key(source: str) -> dict[str, Any]:
    """Editors accept `globs: *.ts` and `title: Commits: style`, so such a value is taken as typed."""
    fields: dict[str, Any] = {}
    parts = _KEY.split(source)
    for key, value in zip(parts[1::2], parts[2::2], strict=True):
        try:
            fields |= yaml_text.load(f"{key}: {value}")
        except YamlError:
            entries = re.findall(r"^[ \t]*- +(.*\S)", value, re.MULTILINE)
            fields[key] = [entry.strip("\"'") for entry in entries] or value.strip()
    return fields

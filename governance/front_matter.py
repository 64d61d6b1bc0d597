"""The YAML block that may open a markdown file. Every value is text, a list or a mapping, as typed."""

import re
from dataclasses import dataclass, field
from typing import Any

MAX_CHARS = 200_000
MAX_DEPTH = 20

_OPENING = re.compile(r"\ufeff?\s*---[ \t]*\r?\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.MULTILINE)
_KEY = re.compile(r"^([\w-]+(?: [\w-]+)?)[ \t]*:(?!//)", re.MULTILINE)
_FIRST_ENTRY = re.compile(r"^[ \t]*[^#\s].*", re.MULTILINE)


class YamlError(ValueError):
    def __init__(self, problem: str, line: int) -> None:
        super().__init__(f"line {line}: {problem}")
        self.problem = problem
        self.line = line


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
        fields = load_yaml(source, first_line=opening.group().count("\n") + 1)
    except YamlError as caught:
        fields, error = _read_key_by_key(source[:MAX_CHARS]), caught
    lowered = {key.lower(): value for key, value in fields.items()}
    return Document(text[: closing.end()], text[closing.end() :], lowered, error)


def load_yaml(source: str, first_line: int = 1) -> dict[str, Any]:
    """Read a YAML mapping, or raise YamlError with the line, counted from `first_line`."""
    import yaml

    if len(source) > MAX_CHARS:
        raise YamlError(f"YAML is limited to {MAX_CHARS:,} characters", first_line)
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        _refuse_runaway(yaml.parse(source, Loader=loader), first_line)
        _refuse_repeated_keys(yaml.compose(source, Loader=loader), first_line)
        loaded = yaml.load(source, Loader=loader) or {}
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        raise YamlError(error.problem or "not valid YAML", first_line + line) from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise YamlError("a character that YAML does not allow", first_line) from error
    if not isinstance(loaded, dict):
        raise YamlError("expected `key: value` lines", first_line)
    return loaded


def _refuse_runaway(events: Any, first_line: int) -> None:
    """Deep nesting overflows the loader's stack, and a few aliases can stand for gigabytes."""
    import yaml

    depth = 0
    for event in events:
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        line = first_line + event.start_mark.line
        if depth > MAX_DEPTH:
            raise YamlError(f"nested more than {MAX_DEPTH} deep", line)
        if isinstance(event, yaml.AliasEvent):
            raise YamlError("YAML aliases are not read; quote a value that starts with *", line)


def _refuse_repeated_keys(node: Any, first_line: int) -> None:
    """The loader would keep the last value and drop the others without a word."""
    if node is None or node.id != "mapping":
        return
    seen = set()
    for key, value in node.value:
        if str(key.value) in seen:
            raise YamlError("this key is given twice", first_line + key.start_mark.line)
        seen.add(str(key.value))
        _refuse_repeated_keys(value, first_line)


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
            fields |= load_yaml(f"{key}: {value}")
        except YamlError:
            entries = re.findall(r"^[ \t]*- +(.*\S)", value, re.MULTILINE)
            fields[key] = [entry.strip("\"'") for entry in entries] or value.strip()
    return fields

"""Reads YAML within limits. Every value is text, a list or a mapping, as typed."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

MAX_CHARS = 200_000
MAX_EXPANDED_CHARS = 500_000
MAX_DEPTH = 20


class YamlError(ValueError):
    def __init__(self, problem: str, line: int) -> None:
        super().__init__(f"line {line}: {problem}")
        self.problem = problem
        self.line = line


def load(source: str, first_line: int = 1) -> dict[str, Any]:
    """Read a mapping, or raise YamlError with the line, counted from `first_line`."""
    import yaml

    if len(source) > MAX_CHARS:
        raise YamlError(f"YAML is limited to {MAX_CHARS:,} characters", first_line)
    try:
        _refuse_runaway(yaml.parse(source, Loader=_loader()), first_line)
        loaded = yaml.load(source, Loader=_loader()) or {}
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        raise YamlError(error.problem or "not valid YAML", first_line + line) from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise YamlError("a character that YAML does not allow", first_line) from error
    if not isinstance(loaded, dict):
        raise YamlError("expected `key: value` lines", first_line)
    return loaded


@dataclass
class _Extent:
    """How large and how deep a value is, with its aliases written out."""

    size: int = 1
    depth: int = 0
    anchor: str | None = None


def _refuse_runaway(events: Iterable[Any], first_line: int) -> None:
    """Deep nesting overflows the loader's stack, and a few aliases can stand for gigabytes."""
    import yaml

    anchored: dict[str | None, _Extent] = {}
    enclosing = [_Extent()]
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            enclosing.append(_Extent(depth=1, anchor=event.anchor))
            value = _Extent(size=0)
        elif isinstance(event, yaml.CollectionEndEvent):
            value = enclosing.pop()
            anchored[value.anchor] = value
        elif isinstance(event, yaml.ScalarEvent):
            value = anchored[event.anchor] = _Extent(size=len(event.value) + 1)
        elif isinstance(event, yaml.AliasEvent):
            value = anchored.get(event.anchor, _Extent())
        else:
            continue
        parent = enclosing[-1]
        parent.size += value.size
        parent.depth = max(parent.depth, value.depth + 1)
        line = first_line + event.start_mark.line
        if len(enclosing) - 1 + value.depth > MAX_DEPTH:
            raise YamlError(f"nested more than {MAX_DEPTH} deep", line)
        if parent.size > MAX_EXPANDED_CHARS:
            raise YamlError(f"its aliases stand for more than {MAX_EXPANDED_CHARS:,} characters", line)


@cache
def _loader() -> Any:
    """The base loader, which guesses no types, taught to merge."""
    import yaml

    loader: Any = type("Loader", (getattr(yaml, "CBaseLoader", yaml.BaseLoader),), {})
    loader.add_multi_constructor("", _construct)
    return loader


def _construct(loader: Any, tag: str, node: Any) -> Any:
    if node.id == "scalar":
        return node.value
    if node.id == "sequence":
        return loader.construct_sequence(node)
    own = loader.construct_mapping(node)
    _refuse_repeated_keys(node)
    bases = own.pop("<<", [])
    inherited: dict[str, Any] = {}
    for base in reversed(bases if isinstance(bases, list) else [bases]):
        if not isinstance(base, dict):
            raise _error_at(node, "`<<` takes the alias of a mapping, or a list of them")
        inherited |= base
    return inherited | own


def _refuse_repeated_keys(mapping: Any) -> None:
    """The loader would keep the last value and drop the others without a word."""
    seen = set()
    for key, _ in mapping.value:
        if key.value in seen:
            raise _error_at(key, "this key is given twice")
        seen.add(key.value)


def _error_at(node: Any, problem: str) -> Exception:
    import yaml

    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)

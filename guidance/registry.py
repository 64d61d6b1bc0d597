"""The action registry: reading it, merging a project's over the global one, and matching an intent."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from governance import limits, yaml_text
from guidance import markdown, paths, reader
from guidance.paths import NotePath
from guidance.problems import Problem

SCHEMA = "actions/v1"
LISTS = ("aliases", "instructions", "workflows")

# Scripts written without spaces have no word breaks to go by, so each of their characters is a word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+[+#]*")
_TOP_LEVEL = re.compile(r"^(?=[^\s#])", re.MULTILINE)
_ANCHOR = re.compile(r":\s+&\w")
_MOST_PROBLEMS = 20
_MOST_LISTED = 50
_NULLS = ("", "~", "null", "Null", "NULL")


@dataclass(frozen=True)
class Action:
    id: str
    description: str = ""
    aliases: tuple[str, ...] = ()
    instructions: tuple[str, ...] = ()
    workflows: tuple[str, ...] = ()

    @cached_property
    def phrases(self) -> list[list[str]]:
        return [phrase for name in (self.id, *self.aliases) if (phrase := words(name))]

    def over(self, base: "Action") -> "Action":
        lists = {key: tuple(dict.fromkeys(getattr(self, key) + getattr(base, key))) for key in LISTS}
        return Action(self.id, self.description or base.description, **lists)

    def as_json(self) -> dict[str, Any]:
        """Short enough for one result, whatever the registry holds."""
        whole = {key: list(getattr(self, key)) for key in LISTS}
        lists = {key: [name[: limits.SLUG_CHARS] for name in whole[key][:_MOST_LISTED]] for key in LISTS}
        shown = {"id": self.id, "description": self.description, **lists}
        return shown if lists == whole else shown | {"truncated": True}


@dataclass(frozen=True)
class Registry:
    actions: dict[str, Action]
    problems: tuple[Problem, ...] = ()

    def over(self, base: "Registry") -> "Registry":
        """A project's actions come first, so they win an alias that a global action also claims."""
        own = {id: action.over(base.actions.get(id, action)) for id, action in self.actions.items()}
        extras = {id: action for id, action in base.actions.items() if id not in own}
        return Registry(own | extras, self.problems + base.problems)

    def named(self, name: str) -> Action | None:
        """The action with this id or, failing that, this alias."""
        phrase = words(name)
        aliased = (action for action in self.actions.values() if phrase in action.phrases)
        return self.actions.get(paths.fold(name)) or next(aliased, None)

    def mentioned(self, intent: str) -> Action | None:
        """The action whose id or alias the intent holds as whole words: the longest, then the earliest."""
        said = words(intent)
        places = {word: place for place, word in reversed(list(enumerate(said)))}
        spaced = f" {' '.join(said)} "
        ranked = [
            (
                (-len(phrase), f" {' '.join(phrase)} " not in spaced, min(map(places.__getitem__, phrase))),
                action,
            )
            for action in self.actions.values()
            for phrase in action.phrases
            if all(word in places for word in phrase)
        ]
        return min(ranked, key=lambda entry: entry[0])[1] if ranked else None

    @cached_property
    def shared_aliases(self) -> dict[str, list[str]]:
        claims: dict[str, dict[str, None]] = {}
        for action in self.actions.values():
            for phrase in action.phrases:
                claims.setdefault("-".join(phrase), {})[action.id] = None
        return {alias: list(ids) for alias, ids in claims.items() if len(ids) > 1}


class BrokenRegistry(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem))
        self.problem = problem


def words(text: str) -> list[str]:
    return _WORD.findall(paths.fold(text))


def read(where: NotePath, text: str) -> Registry:
    """Raises BrokenRegistry unless every action can be read: half a registry would drop rules unseen."""
    fence = markdown.first_yaml_fence(text.removeprefix(reader.BOM))
    if fence is None:
        fix = f"Put the actions in a ```yaml block that starts with `schema: {SCHEMA}`."
        raise BrokenRegistry(Problem(where.path, "the registry has no YAML fence", fix))
    return _Fence(where, *fence).registry()


@dataclass(frozen=True)
class _Fence:
    where: NotePath
    source: str
    first_line: int

    def registry(self) -> Registry:
        try:
            data = _lowered(yaml_text.load(self.source, self.first_line))
        except yaml_text.YamlError as error:
            problem = f"the registry is not valid YAML ({error.problem})"
            raise BrokenRegistry(Problem(self.where.path, problem, reader.YAML_FIX, error.line)) from error
        if str(data.get("schema", SCHEMA)).strip().lower() != SCHEMA:
            raise self._broken("the schema is not one that Palace reads", f"Use {SCHEMA}.", "schema")
        if "actions" not in data:
            raise self._broken("the registry has no `actions:` key", "List the actions under it.")
        entries = {name: self._mapping(entry, name) for name, entry in self._mapping(data["actions"]).items()}
        actions: dict[str, Action] = {}
        for name, entry in entries.items():
            action = self._action(name, _lowered(entry))
            if actions.setdefault(action.id, action) is not action:
                raise self._broken(f"the action '{action.id}' is defined twice", "Merge the two.", name)
        return Registry(actions, tuple(islice(self._unknown_keys(data, entries), _MOST_PROBLEMS)))

    def _mapping(self, value: Any, key: str = "actions") -> dict[str, Any]:
        if not isinstance(value, dict) and value not in (*_NULLS, []):
            raise self._broken(f"'{key[:60]}' must hold `key: value` lines", "Check its indentation.", key)
        return value if isinstance(value, dict) else {}

    def _action(self, name: str, entry: dict[str, Any]) -> Action:
        description = entry.get("description", "")
        if not isinstance(description, str):
            raise self._broken("a description must be text", "Put it in quotes.", name, "description")
        lists = {key: self._names(entry.get(key, ""), name, key) for key in LISTS}
        return Action(self._name(name, name), " ".join(description.split())[: limits.REASON_CHARS], **lists)

    def _names(self, value: Any, action: str, key: str) -> tuple[str, ...]:
        entries = value.split(",") if isinstance(value, str) else value
        if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
            raise self._broken(f"'{key}' must be a list of names", f"Write {key}: [one, two].", action, key)
        given = [entry for entry in entries if entry.strip() not in _NULLS]
        names = map(paths.fold, given) if key == "aliases" else (self._name(e, action, key) for e in given)
        return tuple(dict.fromkeys(names))

    def _name(self, name: str, *keys: str) -> str:
        folded = paths.fold(name).removesuffix(".md")
        if not paths.is_name(folded):
            raise self._broken(f"'{name[:60]}' is not a plain name", "Use one such as pr-review.", *keys)
        return folded

    def _unknown_keys(self, data: dict[str, Any], entries: dict[str, dict[str, Any]]) -> Iterator[Problem]:
        """A misspelt `instructions`, or an action that is not indented, would drop rules unseen."""
        read = {"schema", "actions", *self._anchor_holders()}
        for key in data:
            if key not in read and isinstance(data[key], dict):
                yield self._problem(f"'{key[:60]}' is not read", "Indent an action under `actions:`.", key)
        for name, entry in entries.items():
            for key in _lowered(entry):
                if key not in ("description", *LISTS):
                    fix = f"An action has description, {', '.join(LISTS)}."
                    yield self._problem(f"'{key[:60]}' of '{name}' is not read", fix, name, key)

    def _anchor_holders(self) -> Iterator[str]:
        """Top-level keys such as `defaults: &defaults`, which are read through their aliases."""
        for block in _TOP_LEVEL.split(self.source):
            if _ANCHOR.search(block):
                yield block.partition(":")[0].strip("\"' ").lower()

    def _broken(self, problem: str, fix: str, *keys: str) -> BrokenRegistry:
        return BrokenRegistry(self._problem(problem, fix, *keys))

    def _problem(self, problem: str, fix: str, *keys: str) -> Problem:
        """Placed at the line of the last key, each key being sought after the one before."""
        place = 0
        for key in keys:
            found = re.compile(rf"(?i)(?<![\w-]){re.escape(key)}[\"']?\s*:").search(self.source, place)
            place = found.start() if found else place
        return Problem(self.where.path, problem, fix, self.first_line + self.source.count("\n", 0, place))


def _lowered(mapping: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in mapping.items()}

"""A Tool offers one service to MCP, REST and the command line, with arguments read from its signature."""

import difflib
import inspect
import json
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from functools import cache, cached_property
from typing import Any, NamedTuple, get_args, get_type_hints

import pydantic

from governance.actors import Actor, Role
from governance.errors import Invalid
from governance.results import Result
from governance.secret_scan import redact

_SCHEMAS: dict[object, dict[str, Any]] = {
    str: {"type": "string"},
    int: {"type": "integer"},
    bool: {"type": "boolean"},
    list[str]: {"type": "array", "items": {"type": "string"}},
}
Hints = Mapping[str, str | type[Enum]]


class Parameter(NamedTuple):
    type: Any
    required: bool
    default: Any = None


@dataclass(frozen=True, kw_only=True)
class Tool:
    name: str
    service: Callable[..., Result]  # takes the actor, then keywords of the types in _SCHEMAS
    description: str
    hints: Hints = field(default_factory=dict)  # an argument's help, or its choices
    fixed: Mapping[str, Any] = field(default_factory=dict)  # arguments that the tool sets itself
    for_people: Collection[str] = ()  # arguments that agents are not offered
    role: Role = Role.AGENT
    writes: bool = False
    destructive: bool = False
    over_mcp: bool = True

    def call(self, actor: Actor, arguments: Mapping[str, Any]) -> Result:
        actor.require(self.role)
        return self.service(actor, **self.parse(arguments, agent=actor.is_agent), **self.fixed)

    def parse(self, arguments: Mapping[str, Any], *, agent: bool = False) -> dict[str, Any]:
        """Typed arguments. Forgives what models often send: null, "5", and a list written as a string."""
        offered = self.offered(agent=agent)
        for name in arguments:
            if name not in offered:
                raise self._unknown(name, offered)
        given = {
            name: _as_list(value) if offered[name].type == list[str] else value
            for name, value in arguments.items()
            if value is not None
        }
        for name, parameter in offered.items():
            if parameter.required and name not in given:
                raise Invalid(name, "is required.")
        return {name: _typed(name, value, offered[name].type) for name, value in given.items()}

    def offered(self, *, agent: bool = False) -> dict[str, Parameter]:
        return {name: it for name, it in self._parameters.items() if not (agent and name in self.for_people)}

    def input_schema(self, *, agent: bool = False) -> dict[str, Any]:
        """Flat, since clients stumble on `$ref` and `anyOf`."""
        offered = self.offered(agent=agent)
        schema = {
            "type": "object",
            "properties": {name: self._property(name, parameter) for name, parameter in offered.items()},
            "additionalProperties": False,
        }
        required = [name for name, parameter in offered.items() if parameter.required]
        return schema | {"required": required} if required else schema

    @cached_property
    def _parameters(self) -> dict[str, Parameter]:
        types = get_type_hints(self.service)
        parameters = {}
        for name, declared in inspect.signature(self.service).parameters.items():
            if declared.kind == declared.VAR_KEYWORD:
                [typed_dict] = get_args(types[name])
                for key, key_type in get_type_hints(typed_dict).items():
                    parameters[key] = Parameter(key_type, key in typed_dict.__required_keys__)
            elif declared.kind == declared.KEYWORD_ONLY and name not in self.fixed:
                required = declared.default is declared.empty
                parameters[name] = Parameter(
                    _plain(types[name]), required, None if required else declared.default
                )
        return parameters

    def _property(self, name: str, parameter: Parameter) -> dict[str, Any]:
        schema = dict(_SCHEMAS[parameter.type])
        if isinstance(hint := self.hints.get(name), str):
            schema["description"] = hint
        elif hint:
            schema["enum"] = [option.value for option in hint]
        if parameter.default:
            schema["default"] = parameter.default
        return schema

    def _unknown(self, name: str, offered: Collection[str]) -> Invalid:
        shown = json.dumps(redact(name[:200]))[1:-1]
        close = difflib.get_close_matches(shown, offered, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"It takes: {', '.join(offered) or 'nothing'}."
        return Invalid(shown, f"is not an argument of {self.name}. {advice}")


def _plain(annotation: Any) -> Any:
    """`Sequence[str]` lets a service default to `()`; callers send a list."""
    return list[str] if annotation == Sequence[str] else annotation


def _as_list(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(value), list):
            return parsed
    return [value]


@cache
def _adapter(annotation: Any) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(annotation)


def _typed(name: str, value: Any, annotation: Any) -> Any:
    try:
        return _adapter(annotation).validate_python(value)
    except pydantic.ValidationError as error:
        raise Invalid(name, f"{error.errors()[0]['msg']}.") from None

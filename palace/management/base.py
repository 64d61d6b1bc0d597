"""What Palace's commands share: their errors, their authority, and options read from a tool."""

import argparse
import os
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from governance import limits, read_log
from governance.actors import Actor
from governance.errors import PalaceError
from governance.invisible import reveal
from governance.results import Result, to_json
from governance.tool import Parameter
from palace import access, tools

Options = dict[str, Any]

# Django's own options, which would crowd the help and mean nothing to Palace's users.
_DJANGO_OPTIONS = [
    "--version",
    "--verbosity",
    "--settings",
    "--pythonpath",
    "--traceback",
    "--no-color",
    "--force-color",
]


class PalaceCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = set(_DJANGO_OPTIONS)
    prints_data = True

    def run(self, options: Options) -> None:
        raise NotImplementedError

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)
        if self.prints_data:
            parser.add_argument("--json", action="store_true", help="Print the result as JSON")
        return parser

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with tools.database_errors():
                self.run(options)
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python would complain again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)
        except (PalaceError, OSError) as error:
            sys.exit(reveal(f"palace: {error}"))
        except KeyboardInterrupt:
            sys.exit(130)
        finally:
            read_log.flush()

    def actor(self) -> Actor:
        """For work on the whole local palace: the owner, or an agent inside an agent's shell."""
        return access.placeless_actor("cli", agent=bool(access.agent_marker()))

    def actor_in(self, project: str | None = None) -> Actor:
        """The same, in this project or else the working directory's."""
        return access.local_actor("cli", agent=bool(access.agent_marker()), project=project or "")

    def access(self, project: str | None = None) -> "access.Access":
        """For calling tools, here or on the team's server."""
        return access.open_access("cli", agent=bool(access.agent_marker()), project=project or "")

    def report(self, result: Result, options: Options) -> None:
        if options["json"]:
            print(to_json(result))
        else:
            self.show(result)

    def show(self, result: Result) -> None:
        raise NotImplementedError


class ToolCommand(PalaceCommand):
    """A command with one option for each of a tool's arguments."""

    tool: str
    positional = ""  # the argument that may also be given without its option
    defaults: Options = {}  # where the command's differ from the tool's

    def add_arguments(self, parser: CommandParser) -> None:
        tool = tools.TOOLS[self.tool]
        properties = tool.input_schema()["properties"]
        for name, parameter in tool.offered().items():
            default = self.defaults.get(name, parameter.default)
            _add_option(parser, name, parameter._replace(default=default), properties[name])
        parser.set_defaults(**self.defaults)
        if self.positional:
            parser.add_argument(
                "words", nargs="*", metavar=self.positional.upper(), help=f"The {self.positional}"
            )

    def run(self, options: Options) -> None:
        self.report(self.access(options.get("project")).call(self.tool, self.arguments(options)), options)

    def arguments(self, options: Options) -> dict[str, Any]:
        given = {
            name: options[name] for name in tools.TOOLS[self.tool].offered() if options[name] is not None
        }
        if options.get("words"):
            given[self.positional] = " ".join(options["words"])
        if given.get("content") == "-":
            # One character past the limit is enough to have it refused.
            given["content"] = sys.stdin.read(limits.TEXT_BYTES + 1).removeprefix("\ufeff")
        return given


def _add_option(parser: argparse.ArgumentParser, name: str, parameter: Parameter, schema: Result) -> None:
    hints = [
        schema.get("description") or " | ".join(schema.get("enum", ())),
        "(required)" if parameter.required else "",
        f"(default {parameter.default})" if parameter.default else "",
        "(- reads standard input)" if name == "content" else "",
    ]
    shape: dict[str, Any] = {}
    if parameter.type is bool:
        shape = {"action": "store_true"}
    elif parameter.type == list[str]:
        shape = {"action": "extend", "nargs": "+"}
    text = " ".join(filter(None, hints)).replace("%", "%%")
    parser.add_argument(f"--{name.replace('_', '-')}", default=None, help=text, **shape)

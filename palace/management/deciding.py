"""What `approve`, `reject` and `undo` share."""

import sys

from django.core.management.base import CommandParser

from governance.errors import Conflict, NotFound
from governance.results import Result
from palace import terminal, tools
from palace.management.base import Options, PalaceCommand


class DecidingCommand(PalaceCommand):
    tool: str

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("ids", nargs="+", metavar="ID", help="A proposal's id")
        if "reason" in tools.TOOLS[self.tool].offered():
            parser.add_argument("--reason", help="The proposer can read this")

    def run(self, options: Options) -> None:
        palace = self.access()
        reason = {"reason": options["reason"]} if options.get("reason") else {}
        [first, *others] = options["ids"]
        if not others:
            self.report(palace.call(self.tool, {"id": first, **reason}), options)
            return
        outcomes = []
        with terminal.progress("Deciding", len(options["ids"])) as advance:
            for id in options["ids"]:
                try:
                    outcomes.append(palace.call(self.tool, {"id": id, **reason}))
                except (Conflict, NotFound) as error:
                    outcomes.append({"id": id, "error": str(error)})
                advance(1)
        self.report({"results": outcomes}, options)
        if any("error" in outcome for outcome in outcomes):
            sys.exit(1)

    def show(self, result: Result) -> None:
        for outcome in result.get("results", [result]):
            target = f" → {outcome['target_id']}" if outcome.get("target_id") else ""
            terminal.say(f"{outcome['id']}: {outcome.get('error') or outcome['status']}{target}")

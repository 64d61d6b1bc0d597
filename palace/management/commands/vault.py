import sys
from pathlib import Path

from django.core.management.base import CommandParser

from governance.errors import Invalid
from governance.results import Result
from guidance import binding, checks, notes, vault
from palace import terminal
from palace.management.base import Options, PalaceCommand


class Command(PalaceCommand):
    help = (
        "Check the vault, or move it. `check` brings every note and file in step and lists the problems; "
        "`bind` makes FOLDER, or else PALACE_VAULT, this database's vault; "
        "`auto-apply on|off` lets a project's appended suggestions go live before review."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("verb", nargs="?", default="check", choices=["check", "bind", "auto-apply"])
        parser.add_argument("value", nargs="?", metavar="FOLDER|on|off")
        parser.add_argument("--project", help="For auto-apply; by default, this repository's")

    def run(self, options: Options) -> None:
        actor, value = self.actor_in(options["project"]), options["value"]
        if options["verb"] == "auto-apply":
            if value not in ("on", "off"):
                raise Invalid("auto-apply", "takes on or off.")
            notes.set_auto_apply(actor, project=actor.project, enabled=value == "on")
            self.report({"project": actor.project, "auto_apply": value == "on"}, options)
            return
        if options["verb"] == "bind":
            vault.bind(actor, root=Path(value).expanduser() if value else None)
        elif value:
            raise Invalid("check", "takes no folder: it checks the vault that is bound.")
        problems = checks.problems(actor)
        self.report(
            {"vault": binding.current().bound_to, "problems": [it.as_json() for it in problems]}, options
        )
        if options["verb"] == "check" and set(problems) - {binding.ANOTHER_HOST}:
            sys.exit(1)

    def show(self, result: Result) -> None:
        if "auto_apply" in result:
            when = "go live at once" if result["auto_apply"] else "wait for review"
            terminal.say(f"Suggestions that agents append in {result['project']} {when}.")
            return
        terminal.say(f"Vault: {result['vault']}")
        terminal.say("\n".join(problem["message"] for problem in result["problems"]) or "No problems.")

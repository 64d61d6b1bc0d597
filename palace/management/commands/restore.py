from pathlib import Path

from django.core.management.base import CommandParser

from governance.results import Result
from palace import terminal
from palace.management.base import Options, PalaceCommand


class Command(PalaceCommand):
    help = "Rebuild an empty palace from a backup, on SQLite or PostgreSQL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def run(self, options: Options) -> None:
        from palace import indexing
        from palace.backups import restoring

        actor = self.actor()
        self.report(restoring.restore(actor, options["file"]), options)
        indexing.rebuild(actor)

    def show(self, result: Result) -> None:
        counts = ", ".join(f"{name}: {result[name]:,}" for name in ("records", "proposals", "notes"))
        terminal.say(f"Restored {counts}. The vault is {result['vault']}.")
        for name in result["kept"]:
            terminal.say(f"The vault already had a different {name}, which was kept.")

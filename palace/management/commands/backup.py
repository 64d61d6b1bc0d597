from pathlib import Path

from django.core.management.base import CommandParser

from governance.results import Result
from palace import terminal
from palace.management.base import Options, PalaceCommand


class Command(PalaceCommand):
    help = "Copy the whole palace into one file. Servers can keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="An earlier backup there is replaced")

    def run(self, options: Options) -> None:
        from palace.backups import saving

        self.report(saving.back_up(self.actor(), options["file"]), options)

    def show(self, result: Result) -> None:
        terminal.say(f"Backed up to {result['file']} ({result['bytes'] / 1000:,.0f} kB).")
        for skipped in result["skipped"]:
            terminal.say(f"Left out: {skipped}")

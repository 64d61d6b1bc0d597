import sys
from getpass import getpass

from django.core.management.base import CommandParser

from governance import limits
from governance.actors import Role
from governance.purging.secret import MARK
from governance.results import Result
from palace import terminal
from palace.management.base import Options, PalaceCommand


class Command(PalaceCommand):
    help = (
        "Remove a leaked secret from everywhere, history included. "
        "It is read from standard input, so that it stays out of your shell's history."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="Only say where it is")

    def run(self, options: Options) -> None:
        from palace import purge

        actor = self.actor()
        actor.require(Role.ADMIN)
        secret = _read_secret()
        if options["dry_run"]:
            self.report(purge.find(actor, secret=secret), options)
            return
        if sys.stdin.isatty():
            self.show(purge.find(actor, secret=secret))
            if input(f"Replace it with {MARK}? This cannot be undone. [y/N] ").strip().lower() != "y":
                sys.exit("palace: nothing was changed.")
        result = purge.purge(actor, secret=secret)
        self.report(result, options)
        if result["left"]:
            sys.exit(1)

    def show(self, result: Result) -> None:
        rows = [(place["place"], place["count"], ", ".join(place["names"])) for place in result["found"]]
        terminal.table(["Purged from" if "left" in result else "Found in", "Rows", "Such as"], rows)
        if not rows:
            terminal.say("The database does not hold it.")
        for line in [*result.get("files", ()), *result.get("left", ()), result.get("message", "")]:
            terminal.say(line)


def _read_secret() -> str:
    if sys.stdin.isatty():
        return getpass("Secret (one line, not shown): ")
    return sys.stdin.read(limits.QUERY_CHARS + 1).removeprefix("\ufeff")

from django.core.management.base import CommandParser

from governance.results import Result
from palace import access, terminal
from palace.clients import connecting, launch
from palace.clients.entries import CLIENTS
from palace.management.base import Options, PalaceCommand


class Command(PalaceCommand):
    help = (
        "Set up a coding agent in this repository. "
        "With PALACE_URL and PALACE_TOKEN it connects to the team's server; the token is never written."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("client", type=str.lower, choices=CLIENTS)
        parser.add_argument("--project", default="", help="A slug (default: the repository's)")
        parser.add_argument("--dry-run", action="store_true", help="Show the changes and write nothing")
        parser.add_argument("--remove", action="store_true", help="Take Palace out of the client's files")

    def run(self, options: Options) -> None:
        name, dry_run = options["client"], options["dry_run"]
        if options["remove"]:
            if not dry_run:
                # An agent could otherwise drop the deny rules and hooks that bind it.
                access.refuse_agents_shell()
            result = connecting.disconnect(name, dry_run=dry_run)
        else:
            project = self.access(options["project"]).project
            how = launch.current(project=project, named_project=bool(options["project"]))
            result = connecting.connect(name, how, dry_run=dry_run)
        self.report(result, options)

    def show(self, result: Result) -> None:
        for change in result["files"]:
            if not change["diff"]:
                terminal.say(f"{change['file']} needs no change.")
            else:
                terminal.say(change["diff"] if result["dry_run"] else f"Changed {change['file']}.")
        if result["dry_run"]:
            terminal.say("This was a dry run, so nothing was written.")
        elif result["tools"]:
            project = f", for the project {result['project']}" if result["project"] else ""
            terminal.say(f"The server answers in agent mode with {result['tools']} tools{project}.")
            terminal.say("\n".join(result["advice"]))

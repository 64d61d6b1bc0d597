import sys

from django.conf import settings
from django.core.management.base import CommandParser

from governance.results import Result
from palace import terminal
from palace.management.base import Options, PalaceCommand


class Command(PalaceCommand):
    help = "Check the database, index, model, vault and client configs, and say how to mend them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--reindex", action="store_true", help="First make the search index anew")

    def run(self, options: Options) -> None:
        from palace import doctor, indexing

        if options["reindex"]:
            indexing.rebuild(self.actor_in())
        team = bool(settings.PALACE_TOKEN)
        findings = list(doctor.examine_team(self.access) if team else doctor.examine_local(self.actor_in))
        healthy = all(finding.status != "problem" for finding in findings)
        self.report({"ok": healthy, "checks": [finding._asdict() for finding in findings]}, options)
        if not healthy:
            sys.exit(1)

    def show(self, result: Result) -> None:
        for finding in result["checks"]:
            terminal.say(f"{finding['status']:<9}{finding['check']:<10}{finding['message']}")
            terminal.say(finding["fix"] and f"{'':<19}{finding['fix']}")

import os

from django.core.management.base import CommandParser

from governance.results import Result
from palace import digest, terminal
from palace.management.base import Options, PalaceCommand


class Command(PalaceCommand):
    help = "Show what waits for review, and for how long. It can post that to a chat channel."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--project", default="", help="Only this project's (default: all)")
        parser.add_argument("--limit", type=int, default=10, help="List this many of the oldest (default 10)")
        parser.add_argument(
            "--webhook",
            metavar="URL",
            help="Post to this Slack-compatible webhook, if anything waits (default: PALACE_WEBHOOK)",
        )

    def run(self, options: Options) -> None:
        result = digest.gather(self.access(), project=options["project"], limit=options["limit"])
        self.report(result, options)
        if result["pending"] and (webhook := options["webhook"] or os.environ.get("PALACE_WEBHOOK")):
            digest.post(result, webhook.strip())

    def show(self, result: Result) -> None:
        terminal.say(digest.as_text(result))

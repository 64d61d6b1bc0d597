from argparse import SUPPRESS

from django.core.management.base import CommandParser

from governance import tokens
from governance.models import TokenRole
from governance.results import Result
from palace import terminal
from palace.management.base import Options, PalaceCommand


class Command(PalaceCommand):
    help = "Create, list or revoke the tokens for REST and remote MCP."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="Create a token, and show it once")
        create.add_argument("name", metavar="NAME", help="What it is for, such as ci or alice-laptop")
        create.add_argument(
            "--role",
            type=str.lower,
            choices=TokenRole.values,
            default=TokenRole.AGENT.value,
            help="A human token acts as its user (default agent)",
        )
        create.add_argument(
            "--project", action="append", default=[], metavar="SLUG", help="Limit it to this (repeatable)"
        )
        create.add_argument("--user", default="", help="Whose it is (default: the owner's)")
        create.add_argument("--days", type=int, help="Expire after this many days (default: never)")
        listing = actions.add_parser("list", help="List every token")
        revoke = actions.add_parser("revoke", help="Revoke a token at once")
        revoke.add_argument("token", metavar="TOKEN", help="Its id or name")
        for action in create, listing, revoke:
            action.add_argument(
                "--json", action="store_true", default=SUPPRESS, help="Print the result as JSON"
            )

    def run(self, options: Options) -> None:
        actor = self.actor()
        if options["action"] == "create":
            given = {name: options[name] for name in ("name", "role", "user", "days")}
            result = tokens.create(actor, projects=options["project"], **given)
        elif options["action"] == "revoke":
            result = tokens.revoke(actor, token=options["token"])
        else:
            result = tokens.list_tokens(actor)
        self.report(result, options)

    def show(self, result: Result) -> None:
        if "token" in result:
            terminal.say(
                f"Created {result['role']} token {result['id']}, {result['name']}. It is shown only now:"
            )
            terminal.say(result["token"])
        elif "id" in result:
            terminal.say(f"Token {result['id']}, {result['name']}, is revoked.")
        elif result["tokens"]:
            terminal.table(
                ["Id", "Name", "Role", "User", "Projects", "Status", "Expires", "Last used"],
                map(_row, result["tokens"]),
            )
        else:
            terminal.say("No tokens yet. Create one with `palace token create NAME`.")


def _row(token: Result) -> list[object]:
    return [
        *(token[name] for name in ("id", "name", "role", "user")),
        ", ".join(token["projects"]) or "all",
        token["status"],
        *((token[name] or "never")[:16].replace("T", " ") for name in ("expires_at", "last_used_at")),
    ]

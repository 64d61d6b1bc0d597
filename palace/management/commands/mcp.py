from django.core.management.base import CommandParser

from governance import read_log
from palace import access
from palace.management.base import Options, PalaceCommand


class Command(PalaceCommand):
    help = "Serve MCP over standard input and output."
    prints_data = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--mode",
            choices=["agent", "human"],
            default="agent",
            help="Human mode can also approve (default agent)",
        )
        parser.add_argument(
            "--project", default="", help="A slug (default: the repository around this folder)"
        )
        parser.add_argument("--all-projects", action="store_true", help="Let an agent name other projects")

    def run(self, options: Options) -> None:
        palace = access.open_access(
            "mcp",
            agent=options["mode"] == "agent",
            project=options["project"],
            all_projects=options["all_projects"],
        )
        from palace.mcp_stdio import serve

        with read_log.flushing_in_background():
            serve(palace)

from governance.results import Result
from palace import terminal
from palace.management.base import ToolCommand


class Command(ToolCommand):
    help = "Find the records that fit an intent."
    tool = "get_route"
    positional = "intent"

    def show(self, result: Result) -> None:
        terminal.table(
            ["Fetch with", "Score", "Summary"],
            ((node["fetch_ref"], node["score"], node["summary"]) for node in result["nodes"]),
        )
        terminal.say(result["message"])

from governance.results import Result
from palace.management import showing, showing_guidance
from palace.management.base import ToolCommand


class Command(ToolCommand):
    help = "Show the rules and records for a task, as an agent gets them."
    tool = "brief"
    positional = "intent"

    def show(self, result: Result) -> None:
        showing_guidance.show_notes(result["notes"])
        for record in result["records"]:
            showing.show_whole(record, "stale" if record.get("stale") else "", record.get("fetch_ref", ""))
        showing_guidance.show_remarks(result)

from governance.results import Result
from palace import terminal
from palace.management.base import ToolCommand
from palace.management.showing_guidance import show_remarks


class Command(ToolCommand):
    help = "List instructions, suggestions and workflows."
    tool = "list_guidance"

    def show(self, result: Result) -> None:
        terminal.table(["Path", "Title"], ((note["path"], note["title"]) for note in result["notes"]))
        show_remarks(result)

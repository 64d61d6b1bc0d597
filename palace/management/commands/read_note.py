from governance.results import Result
from palace import terminal
from palace.management.base import ToolCommand
from palace.management.showing_guidance import show_remarks


class Command(ToolCommand):
    help = "Read a guidance note, or one section of it."
    tool = "read_note"
    positional = "path"

    def show(self, result: Result) -> None:
        terminal.say(result["body"])
        show_remarks(result)

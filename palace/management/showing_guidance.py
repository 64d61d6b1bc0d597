"""Notes and their problems, for a person at a terminal."""

from governance.results import Result
from palace import terminal
from palace.management.base import ToolCommand


def show_remarks(result: Result) -> None:
    for problem in result["problems"]:
        terminal.say(f"Problem: {problem['message']}")
    if result.get("left_out"):
        terminal.say(f"Left out: {', '.join(result['left_out'])}")
    terminal.say(result["message"])


def show_notes(notes: list[Result]) -> None:
    for note in notes:
        rest = f", truncated at offset {note['next_offset']}" if note.get("truncated") else ""
        terminal.say(f"── {note['path']} ({'binding' if note['binding'] else note['type']}{rest})")
        if "body" in note:
            terminal.say(f"{note['body'] or ('' if rest else '(empty)')}\n")


class BundleCommand(ToolCommand):
    def show(self, result: Result) -> None:
        show_notes(result["notes"])
        show_remarks(result)

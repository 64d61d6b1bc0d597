from governance.results import Result
from palace import terminal
from palace.management.base import ToolCommand


class Command(ToolCommand):
    help = "Edit a guidance note. A person's edit applies at once; an agent's is queued for review."
    tool = "upsert_guidance"

    def show(self, result: Result) -> None:
        terminal.say(f"{result['path']}: {result['status']}" + (f" ({result['id']})" if result["id"] else ""))
        terminal.say(result["message"])
        if result["reason"]:
            terminal.say(f"The reviewer's reason: {result['reason']}")

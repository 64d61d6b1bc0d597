from governance.results import Result
from palace import terminal
from palace.management.base import ToolCommand


class Command(ToolCommand):
    help = "Store an approved record at once."
    tool = "store_direct"

    def show(self, result: Result) -> None:
        terminal.say(f"{result['id']}: {'already ' if result['duplicate'] else ''}{result['authority']}")

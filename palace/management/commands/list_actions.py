from governance.results import Result
from palace import terminal
from palace.management.base import ToolCommand
from palace.management.showing_guidance import show_remarks

_LISTS = ("aliases", "instructions", "workflows")


class Command(ToolCommand):
    help = "List the actions of the registry."
    tool = "list_actions"

    def show(self, result: Result) -> None:
        terminal.table(
            ["Action", "Description", *map(str.capitalize, _LISTS)],
            (
                (it["id"], it["description"], *(", ".join(it[key]) for key in _LISTS))
                for it in result["actions"]
            ),
        )
        show_remarks(result)

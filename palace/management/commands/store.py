from governance.results import Result
from palace.management import showing
from palace.management.base import ToolCommand


class Command(ToolCommand):
    help = "Propose a record for review."
    tool = "store"

    def show(self, result: Result) -> None:
        showing.show_submission(result)

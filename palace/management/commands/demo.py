from governance.results import Result
from palace import demo, terminal
from palace.management.base import Options, PalaceCommand


class Command(PalaceCommand):
    help = "Fill an empty palace with a small example to review."

    def run(self, options: Options) -> None:
        # Sets up the data folder, and refuses if commands are meant to use a server.
        self.actor()
        self.report(demo.fill(), options)

    def show(self, result: Result) -> None:
        terminal.say(
            f"Added {result['records']} records, {result['notes']} notes and {result['proposals']} proposals "
            f"to the project {result['project']}.\nRun `palace serve`, and open its link to review them."
        )

from governance.results import Result
from palace import addresses, terminal
from palace.management.base import Options, PalaceCommand


class Command(PalaceCommand):
    help = "Print a link that signs the owner in to the admin, once."

    def run(self, options: Options) -> None:
        self.report({"url": addresses.sign_in_url(self.actor())}, options)

    def show(self, result: Result) -> None:
        terminal.say(result["url"])

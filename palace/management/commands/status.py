from palace.management.commands import store


class Command(store.Command):
    help = "Show what became of a proposal."
    tool = "proposal_status"
    positional = "id"

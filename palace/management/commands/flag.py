from palace.management.commands import store


class Command(store.Command):
    help = "Propose retiring a record."
    tool = "flag_record"
    positional = "id"

from palace.management.commands import store


class Command(store.Command):
    help = "The same as store."

from palace.management.commands import recall


class Command(recall.Command):
    help = "The same as recall, for postmortems only."
    tool = "recall_postmortems"

from palace.management.commands import recall


class Command(recall.Command):
    help = "The same as recall, for decisions only."
    tool = "recall_decisions"

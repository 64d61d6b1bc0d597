from palace.management.commands import recall


class Command(recall.Command):
    help = "The same as recall, for learnings only."
    tool = "recall_learnings"

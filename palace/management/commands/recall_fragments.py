from palace.management.commands import recall


class Command(recall.Command):
    help = "The same as recall, for fragments only."
    tool = "recall_fragments"

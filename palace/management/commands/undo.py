from palace.management.deciding import DecidingCommand


class Command(DecidingCommand):
    help = "Take back approvals or rejections."
    tool = "undo_decision"

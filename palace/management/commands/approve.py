from palace.management.deciding import DecidingCommand


class Command(DecidingCommand):
    help = "Approve proposals."
    tool = "approve_proposal"

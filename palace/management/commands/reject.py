from palace.management.deciding import DecidingCommand


class Command(DecidingCommand):
    help = "Reject proposals."
    tool = "reject_proposal"

from palace.management.showing_guidance import BundleCommand


class Command(BundleCommand):
    help = "Show the rules for a mode of work, as an agent gets them."
    tool = "resolve_action"
    positional = "action"

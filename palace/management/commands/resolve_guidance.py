from palace.management.showing_guidance import BundleCommand


class Command(BundleCommand):
    help = "Find guidance by kind, workflow id or intent."
    tool = "resolve_guidance"
    positional = "intent"

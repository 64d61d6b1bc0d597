from django.apps import AppConfig


class GuidanceConfig(AppConfig):
    name = "guidance"

    def ready(self) -> None:
        from governance import handlers
        from governance.models import Operation
        from guidance.handler import EditNote

        handlers.register(Operation.EDIT_NOTE, EditNote())

from django.apps import AppConfig


class GovernanceConfig(AppConfig):
    name = "governance"
    verbose_name = "Knowledge"

    def ready(self) -> None:
        from governance import handlers, record_handlers
        from governance.models import Operation

        handlers.register(Operation.CREATE, record_handlers.Create())
        handlers.register(Operation.SUPERSEDE, record_handlers.Supersede())
        handlers.register(Operation.RETIRE, record_handlers.Retire())

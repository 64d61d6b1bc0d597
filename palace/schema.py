"""Which version of the tables a database has, and bringing it up to this one."""

import pkgutil
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.recorder import MigrationRecorder

from governance.errors import Unavailable

# Django's own migrations also differ between two installations of one Palace, and do no harm.
_OWN_APPS = ("governance", "guidance", "palace")


class TooNew(Unavailable):
    pass


def is_current(database: BaseDatabaseWrapper, what: str) -> bool:
    """Raises if a newer Palace wrote it, since this one would misread it or damage it."""
    applied, shipped = set(MigrationRecorder(database).applied_migrations()), _shipped_migrations()
    if unknown := sorted(f"{app}.{name}" for app, name in applied - shipped if app in _OWN_APPS):
        raise TooNew(
            f"{what} was written by a newer version of Palace (it has the migration {unknown[-1]}). "
            "Nothing was changed. Upgrade Palace to open it."
        )
    return shipped <= applied


def migrate(database: BaseDatabaseWrapper) -> None:
    """All or nothing. By itself, Django can be killed between applying a migration and recording it."""
    with database.constraint_checks_disabled(), transaction.atomic(database.alias):
        call_command("migrate", database=database.alias, verbosity=0, skip_checks=True)


def _shipped_migrations() -> set[tuple[str, str]]:
    """By file name, since importing them would slow every command."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path) / "migrations")])
    }

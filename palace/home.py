"""Sets up the data folder and the database, safely when several processes start at once."""

import os
import pkgutil
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from governance import accounts
from governance.models import State
from guidance import startup


def ensure_ready() -> None:
    if _is_ready():
        return
    from filelock import FileLock

    with _private_files():
        _make_folder(settings.PALACE_HOME)
        with FileLock(settings.PALACE_HOME / "set-up.lock"):
            if not _is_ready():
                _migrate()
                populate()
                _write_secret_key()


def populate() -> None:
    """What every palace holds from its first run. The owner comes last, and marks the run as complete."""
    State.objects.get_or_create()
    accounts.create_groups()
    startup.set_up()
    accounts.create_owner()


def _is_ready() -> bool:
    return (
        settings.SECRET_KEY_FILE.exists()
        and _shipped_migrations() <= MigrationRecorder(connection).applied_migrations().keys()
        and State.objects.filter(owner__isnull=False).exists()
    )


def _shipped_migrations() -> set[tuple[str, str]]:
    """By file name, since importing them would slow every command."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path) / "migrations")])
    }


@contextmanager
def _private_files() -> Iterator[None]:
    previous = os.umask(0o077)
    try:
        yield
    finally:
        os.umask(previous)


def _make_folder(home: Path) -> None:
    home.mkdir(parents=True, exist_ok=True)
    # A folder that already holds other things is the user's to manage.
    if not any(home.iterdir()):
        home.chmod(0o700)


def _migrate() -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA journal_mode=WAL")
    call_command("migrate", verbosity=0, skip_checks=True)


def _write_secret_key() -> None:
    if not settings.SECRET_KEY_FILE.exists():
        draft = settings.SECRET_KEY_FILE.with_suffix(".new")
        draft.write_text(secrets.token_urlsafe(48))
        draft.replace(settings.SECRET_KEY_FILE)

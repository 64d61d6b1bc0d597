"""Sets up or upgrades the data folder and the database, safely when several processes start at once."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection

from governance import accounts, files
from governance.models import State
from governance.transactions import writing
from guidance import startup
from palace import schema
from palace.cli import version

_SET_UP_LOCK = int.from_bytes(b"palace")


def ensure_ready() -> None:
    if _is_ready():
        return
    from filelock import FileLock

    with _private_files():
        _make_folder(settings.PALACE_HOME)
        with FileLock(settings.PALACE_HOME / "set-up.lock"), _one_host_at_a_time():
            if not _is_ready():
                _migrate()
                populate()
                _write_secret_key()


def populate() -> None:
    """What every palace holds from its first run. Having an owner marks the run as complete."""
    State.objects.get_or_create()
    with writing():
        accounts.create_groups()
        startup.set_up()
        accounts.create_owner()


def _is_ready() -> bool:
    return (
        settings.SECRET_KEY_FILE.exists()
        and _database_exists()
        and schema.is_current(connection, "This database")
        and State.objects.filter(owner__isnull=False).exists()
    )


def _database_exists() -> bool:
    """Connecting would create a missing SQLite file, and not privately."""
    return connection.vendor != "sqlite" or Path(connection.settings_dict["NAME"]).exists()


@contextmanager
def _private_files() -> Iterator[None]:
    previous = os.umask(0o077)
    try:
        yield
    finally:
        os.umask(previous)


@contextmanager
def _one_host_at_a_time() -> Iterator[None]:
    """Hosts that share a PostgreSQL share no folder, so the lock is the database's."""
    if connection.vendor == "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_SET_UP_LOCK])
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_SET_UP_LOCK])


def _make_folder(home: Path) -> None:
    home.mkdir(parents=True, exist_ok=True)
    # A folder that already holds other things is the user's to manage.
    if not any(home.iterdir()):
        home.chmod(0o700)


def _migrate() -> None:
    if schema.is_current(connection, "This database"):
        return
    if connection.vendor == "sqlite":
        if connection.introspection.table_names():
            _back_up()
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA journal_mode=WAL")
    schema.migrate(connection)


def _back_up() -> None:
    from palace.backups import saving

    file = settings.PALACE_HOME / "backups" / f"before-{version()}.palace"
    file.parent.mkdir(exist_ok=True)
    # An upgrade leaves the vault alone, and the database holds every note.
    saving.write(file, vault=None)
    print(f"palace: upgrading the database. Its backup is {file}", file=sys.stderr)


def _write_secret_key() -> None:
    if not settings.SECRET_KEY_FILE.exists():
        with files.replacing(settings.SECRET_KEY_FILE, mode=0o600) as stream:
            stream.write(secrets.token_urlsafe(48).encode())

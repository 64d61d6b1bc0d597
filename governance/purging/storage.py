"""Where a secret is, in any table or file, and how the database is made to let go of old bytes."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.apps import apps
from django.db import DatabaseError, connection, models

from governance.purging.secret import Secret

_TEXT_COLUMNS = (models.CharField, models.TextField, models.JSONField)
_NAMES_SHOWN = 10
_TRY_AGAIN = "Its old bytes may remain in the database's files; purge it again to finish."


def places(secret: Secret) -> Iterator[dict[str, Any]]:
    """Looks at every text column of every table, so that a table added later is not overlooked."""
    for model in apps.get_models():
        columns = [field.attname for field in model._meta.concrete_fields if isinstance(field, _TEXT_COLUMNS)]
        rows = secret.rows(model._base_manager.all(), columns) if columns else ()
        if names := [getattr(row, "path", row.pk) for row in rows]:
            shown = [secret.scrub(name) for name in names[:_NAMES_SHOWN] if isinstance(name, str)]
            yield {"place": str(model._meta.verbose_name_plural), "count": len(names), "names": shown}


def files(secret: Secret, *folders: Path) -> list[str]:
    database = Path(connection.settings_dict["NAME"]).resolve()
    # Closing any handle on SQLite's files would drop this process's locks on them.
    in_use = {database.with_name(database.name + suffix) for suffix in ("", "-wal", "-shm")}
    found = []
    for file in sorted({file for folder in folders for file in folder.resolve().rglob("*")} - in_use):
        with suppress(OSError):
            if file.is_file() and not file.is_symlink() and secret.is_in_file(file):
                found.append(secret.scrub(str(file)))
    return found


def compact() -> str:
    """Rewrite the database's files from its live rows. Returns what went wrong, if anything."""
    try:
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                # ANALYZE replaces the sample values in the planner's statistics.
                for table in connection.introspection.django_table_names(only_existing=True):
                    cursor.execute(f"VACUUM (FULL, ANALYZE) {connection.ops.quote_name(table)}")
                return ""
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            busy = cursor.fetchone()[0]
    except DatabaseError as error:
        return f"The database could not be compacted ({error}). {_TRY_AGAIN}"
    return f"Another process kept a read open. {_TRY_AGAIN}" if busy else ""

"""Copies every model's rows exactly between the palace's database and a SQLite file."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper
from filelock import FileLock

from palace import schema

# Search makes its cache again, and the others would let whoever holds the file sign in.
LEFT_OUT = {
    "governance.TextFeatures",
    "governance.PassageTokens",
    "governance.SignInLink",
    "sessions.Session",
}
# A row can hold several megabytes.
_ROWS_AT_ONCE = 50

Model = type[models.Model]


def all_models() -> list[Model]:
    found = apps.get_models(include_auto_created=True)
    return [model for model in found if model._meta.managed and not model._meta.proxy]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Always the same one, so that what a killed process left is cleared by the next."""
    folder = settings.PALACE_HOME / "scratch-of-backup"
    with FileLock(settings.PALACE_HOME / "backup.lock"):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def opened(file: Path) -> Iterator[BaseDatabaseWrapper]:
    """A SQLite file, new or of any earlier version, with today's tables."""
    described = {"ENGINE": "django.db.backends.sqlite3", "NAME": file}
    database = DatabaseWrapper(connections.configure_settings({"default": described})["default"], "backup")
    connections[database.alias] = database
    try:
        if not schema.is_current(database, "This backup"):
            schema.migrate(database)
        yield database
    finally:
        database.close()
        del connections[database.alias]


def snapshot(file: Path) -> None:
    """The database as it was at one instant. Writers carry on meanwhile."""
    if connection.vendor == "sqlite":
        _snapshot_sqlite(file)
        return
    with opened(file) as target, transaction.atomic(target.alias), transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        copy(connection, target)


def copy(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Replaces the target's rows. Call it in the target's transaction, whose end checks the references."""
    for model in all_models():
        with target.cursor() as cursor:
            cursor.execute(f"DELETE FROM {target.ops.quote_name(model._meta.db_table)}")
    for model in all_models():
        if model._meta.label not in LEFT_OUT:
            _copy_rows(model, source, target)
        if model._meta.auto_field:
            _set_last_id(model, target, max(_last_id(model, source), _last_id(model, target)))


def _snapshot_sqlite(file: Path) -> None:
    """By the database's own list of tables, so that it also works before an upgrade."""
    left_out = {apps.get_model(label)._meta.db_table for label in LEFT_OUT}
    with connection.wrap_database_errors, closing(sqlite3.connect(file, isolation_level=None)) as target:
        target.execute("ATTACH ? AS live", [str(connection.settings_dict["NAME"])])
        target.execute("BEGIN")
        parts = target.execute(
            "SELECT type, name, sql FROM live.sqlite_master "
            "WHERE sql NOT NULL AND name NOT LIKE 'sqlite_%' ORDER BY type != 'table'"
        ).fetchall()
        for type, name, sql in parts:
            target.execute(sql)
            if type == "table" and name not in left_out:
                target.execute(f'INSERT INTO main."{name}" SELECT * FROM live."{name}"')
        target.execute("DELETE FROM main.sqlite_sequence")
        target.execute("INSERT INTO main.sqlite_sequence SELECT * FROM live.sqlite_sequence")
        target.execute("COMMIT")


def _copy_rows(model: Model, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Plain SQL, since the ORM would stamp `auto_now` columns with the time of the copy."""
    fields, quote = model._meta.local_concrete_fields, target.ops.quote_name
    columns, marks = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})"
    held = (
        model._base_manager.using(source.alias).order_by().values_list(*(field.attname for field in fields))
    )
    rows = (
        [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
        for row in held.iterator(_ROWS_AT_ONCE)
    )
    with target.cursor() as cursor:
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            cursor.executemany(insert, batch)


def _last_id(model: Model, database: BaseDatabaseWrapper) -> int:
    """It can be above every row's: the id of a deleted token must not be given out again."""
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", _key(model))
        return int(cursor.fetchone()[0] or 0)


def _set_last_id(model: Model, database: BaseDatabaseWrapper, id: int) -> None:
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, id])
        elif id:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*_key(model), id])


def _key(model: Model) -> list[str]:
    return [model._meta.db_table, str(model._meta.pk.column)]

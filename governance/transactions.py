"""The one way to write."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection, transaction

from governance.models import Record, State

_locked = ContextVar("locked", default=False)


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that no other writer overlaps, on either database. Nested, it is a savepoint.

    Writers taking turns makes check-then-write safe, and numbers changes and audit entries in commit
    order, so whoever follows those numbers misses nothing. Do slow work, such as embedding, outside.
    """
    with transaction.atomic():
        # SQLite's immediate transactions already take turns.
        if connection.features.has_select_for_update and not _locked.get():
            State.objects.select_for_update().get()
        token = _locked.set(True)
        try:
            yield
        finally:
            _locked.reset(token)


def next_change() -> int:
    """The number for a record's next change. Records are never deleted, so it never repeats."""
    return latest_change() + 1


def latest_change() -> int:
    """Plain SQL: every search and every write asks, and the ORM would take longer to write the query."""
    with connection.cursor() as cursor:
        cursor.execute(f'SELECT MAX("change") FROM {Record._meta.db_table}')
        return int(cursor.fetchone()[0] or 0)

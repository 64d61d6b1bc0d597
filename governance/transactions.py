"""The one way to write."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection, transaction
from django.db.models import Max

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
    latest: int = Record.objects.aggregate(latest=Max("change", default=0))["latest"]
    return latest + 1

"""The audit log of reads, written in batches so that a read never waits for the disk."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.db import Error, connection
from django.utils import timezone

from governance import background
from governance.actors import Actor
from governance.models import AuditEntry, Usage
from governance.secret_scan import redact
from governance.transactions import writing

KEPT_FOR = timedelta(days=90)
FLUSH_SECONDS = 0.5
# Expired entries go a few at a time, so that no flush holds the write lock for long.
EXPIRED_PER_FLUSH = 2_000

logger = logging.getLogger(__name__)
_waiting: list[AuditEntry] = []
_flushing = threading.Lock()


def log(
    actor: Actor, tool: str, *, returned: Sequence[str], query: str = "", target: str = "", project: str = ""
) -> None:
    if actor.interface == "admin":
        return
    entry = AuditEntry(
        actor=actor.name,
        interface=actor.interface,
        action=f"read.{tool}",
        target=redact(target),
        project=project,
        query=redact(query),
        returned=list(returned),
        missed=bool(query) and not returned,
    )
    _waiting.append(entry)


def flush() -> None:
    """Write the waiting entries. If the database refuses, they wait for the next flush."""
    with _flushing:
        entries = _waiting[:]
        if not entries:
            return
        try:
            with writing():
                AuditEntry.objects.bulk_create(entries)
                _count_usage(entries)
                _drop_expired()
        except Error as error:
            logger.warning("Reads could not be logged yet: %s", error)
            for entry in entries:
                entry.pk = None
        else:
            del _waiting[: len(entries)]


@contextmanager
def flushing_in_background() -> Iterator[None]:
    """For a server: flush twice a second, and once more on the way out."""
    try:
        with background.repeating(flush, seconds=FLUSH_SECONDS):
            yield
    finally:
        # A server leaves this block on its event loop, where Django refuses to query.
        background.start(flush).result()


def _count_usage(entries: Sequence[AuditEntry]) -> None:
    """Plain SQL: building a model for each id would hold up the reads that are being served meanwhile."""
    reads = Counter(target for entry in entries for target in entry.returned or ())
    table, now = Usage._meta.db_table, connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {table} (target, reads, last_read_at) VALUES (%s, %s, %s) ON CONFLICT (target) "
            f"DO UPDATE SET reads = {table}.reads + excluded.reads, last_read_at = excluded.last_read_at",
            [(target, count, now) for target, count in reads.items()],
        )


def _drop_expired() -> None:
    expired = AuditEntry.objects.filter(returned__isnull=False, at__lt=timezone.now() - KEPT_FOR)
    AuditEntry.objects.filter(pk__in=expired.values("pk")[:EXPIRED_PER_FLUSH]).delete()

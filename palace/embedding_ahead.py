"""While a server runs, embeds what becomes approved, by any interface or process, before a search needs it.

No answer depends on this: a search embeds, or waits for, whatever it still lacks.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import close_old_connections, connection
from django.db.models import Q

from governance.models import Authority, Record
from governance.search import engine
from governance.transactions import latest_change
from guidance import binding, shelves
from guidance.models import Note

# The first look is the costliest, and must not compete with the first answer.
FIRST_AFTER_SECONDS = 3
EVERY_SECONDS = 1

logger = logging.getLogger(__name__)


@contextmanager
def following(project: str | None = None) -> Iterator[None]:
    """For that project and palace scope, or else for everything. It never keeps the process from ending."""
    scope = Q() if project is None else Q(project__in=["", project])
    stopped = threading.Event()
    threading.Thread(target=_Follower(scope).run, args=[stopped], name="embed-ahead", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


class _Follower:
    def __init__(self, scope: Q) -> None:
        self._scope = scope
        self._change = 0
        self._stamp = ""
        self._notes: set[shelves.Entry] = set()

    def run(self, stopped: threading.Event) -> None:
        stopped.wait(FIRST_AFTER_SECONDS)
        failing = False
        while not stopped.is_set():
            try:
                engine.current()
                self._look()
                failing = False
            except Exception as error:
                if not failing and not stopped.is_set():
                    logger.warning("New text could not be embedded ahead of its first search: %s", error)
                failing = True
                close_old_connections()
            stopped.wait(EVERY_SECONDS)
        connection.close()

    def _look(self) -> None:
        change, stamp = latest_change(), binding.current().stamp
        if (change, stamp) == (self._change, self._stamp):
            return
        from filelock import FileLock, Timeout

        # The servers of one host take turns, or each would embed the same text.
        try:
            with FileLock(settings.PALACE_HOME / "embedding.lock", timeout=0):
                self._embed(change, stamp)
        except Timeout:
            return

    def _embed(self, change: int, stamp: str) -> None:
        from governance.search.index import prepare
        from palace.indexing import uncached_texts

        if stamp != self._stamp:
            notes = set(self._current_notes(stamp))
            prepare(note.searchable for note in notes - self._notes if note.is_searched)
            self._stamp, self._notes = stamp, notes
        records = Record.objects.filter(self._scope, authority=Authority.APPROVED)
        # The count goes back only when the database is replaced by an older copy.
        if 0 < self._change <= change:
            records = records.filter(pk__in=Record.objects.filter(change__gt=self._change).values("pk"))
        prepare(uncached_texts(records))
        self._change = change

    def _current_notes(self, stamp: str) -> Iterator[shelves.Entry]:
        for project in Note.objects.filter(self._scope).values_list("project", flat=True).distinct():
            yield from shelves.shelf_of(project, stamp).entries.values()

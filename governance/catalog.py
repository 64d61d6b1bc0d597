"""This process's search index of records, caught up with the database before each read."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from django.db.models import Max

from governance.drafts import Draft
from governance.models import Record
from governance.scopes import Shelf, View
from governance.search.index import Index
from governance.search.text import Text

_COLUMNS = ("id", "text_digest", "project", "room", "type")


class Catalog:
    """The records of one authority, in the projects that have been asked about."""

    def __init__(self, authority: str) -> None:
        self.authority = authority
        self.index = Index(_fetch_texts)
        self._projects: set[str] = set()
        self._change = 0
        self._lock = threading.Lock()

    def catch_up(self, view: View) -> int:
        """Returns the last change that the index now holds."""
        with self._lock:
            if not self._projects:
                self._change = Record.objects.aggregate(latest=Max("change", default=0))["latest"]
            if new := {"", *view.projects} - self._projects:
                self._put(
                    Record.objects.filter(project__in=new, authority=self.authority).values_list(*_COLUMNS)
                )
                self._projects |= new
            self._apply_changes()
            return self._change

    def _apply_changes(self) -> None:
        changed = list(
            Record.objects.filter(change__gt=self._change).values_list("change", "authority", *_COLUMNS)
        )
        if not changed:
            return
        kept = {row[2]: row[2:] for row in changed if row[1] == self.authority and row[4] in self._projects}
        self.index.drop(row[2] for row in changed if row[2] not in kept)
        self._put(kept.values())
        self._change = max(row[0] for row in changed)

    def _put(self, rows: Iterable[Sequence[str]]) -> None:
        self.index.put((id, digest, Shelf(*shelf)) for id, digest, *shelf in rows)


@cache
def catalog_of(authority: str) -> Catalog:
    return Catalog(authority)


def _fetch_texts(ids: Sequence[str]) -> Mapping[str, Text]:
    return {id: Draft.of(record).text for id, record in Record.objects.in_bulk(ids).items()}

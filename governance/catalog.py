"""This process's search index of records, caught up with the database before each read."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache

from governance.drafts import Draft
from governance.models import Record
from governance.scopes import Shelf, View
from governance.search.index import Index
from governance.search.text import Text
from governance.transactions import latest_change

_COLUMNS = ("id", "text_digest", "project", "room", "type")
# The costliest columns to decode, which no result shows. Django fetches one if it is asked for.
_DEFERRED = ("pins", "created_at", "updated_at")
_FETCHED = ", ".join(f'"{field.column}"' for field in Record._meta.fields if field.name not in _DEFERRED)
_shelf = lru_cache(maxsize=4096)(Shelf)


class Catalog:
    """The records of one authority, in the projects that have been asked about."""

    def __init__(self, authority: str) -> None:
        self.authority = authority
        self.index = Index(self._fetch_texts)
        self._start_again(0)

    def catch_up(self, view: View) -> None:
        """For `index.reading`, which holds the lock."""
        latest = latest_change()
        # The count goes back only when the database is replaced by an older copy.
        if latest < self.change or not self._projects:
            self._start_again(latest)
        if new := {"", *view.projects} - self._projects:
            self._put(Record.objects.filter(project__in=new, authority=self.authority).values_list(*_COLUMNS))
            self._projects |= new
            latest = latest_change()
        if latest > self.change:
            self._apply_changes()

    def _start_again(self, change: int) -> None:
        self.index.clear()
        self._projects: set[str] = set()
        self.change = change  # the last that the index holds

    def _apply_changes(self) -> None:
        changed = Record.objects.filter(change__gt=self.change).values_list("change", "authority", *_COLUMNS)
        kept, gone, latest = [], [], self.change
        for change, authority, id, digest, project, room, type in changed:
            latest = max(latest, change)
            if authority == self.authority and project in self._projects:
                kept.append((id, digest, project, room, type))
            else:
                gone.append(id)
        self.index.drop(gone)
        self._put(kept)
        self.change = latest

    def _put(self, rows: Iterable[Sequence[str]]) -> None:
        self.index.put((id, digest, _shelf(project, room, type)) for id, digest, project, room, type in rows)

    def _fetch_texts(self, ids: Sequence[str]) -> Mapping[str, Text]:
        found = records_by_id(ids).values()
        return {record.id: Draft.of(record).text for record in found if record.authority == self.authority}


@cache
def catalog_of(authority: str) -> Catalog:
    return Catalog(authority)


def records_by_id(ids: Sequence[str]) -> dict[str, Record]:
    """Plain SQL: every search runs this, and the ORM would take longer to write it."""
    if not ids:
        return {}
    marks = ",".join(["%s"] * len(ids))
    found = Record.objects.raw(
        f"SELECT {_FETCHED} FROM {Record._meta.db_table} WHERE id IN ({marks})", list(ids)
    )
    return {record.id: record for record in found}

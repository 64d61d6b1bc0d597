"""Finds the records that a view sees: by meaning, by likeness, or in id order.

The engine is imported where it is used, so that only searching pays for numpy.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from django.db import connection
from django.db.models.functions import Collate

from governance.actors import Actor, Role
from governance.errors import Forbidden
from governance.models import Authority, Record
from governance.models.records import RecordQuerySet
from governance.scopes import View
from governance.search.text import Text

if TYPE_CHECKING:
    from governance.search.index import Hit, Index, Ranking


class Found(NamedTuple):
    matches: list[tuple[Record, Hit]]
    total: int
    weak: bool


def search(
    actor: Actor, view: View, query: str, *, limit: int, offset: int = 0, authority: str = Authority.APPROVED
) -> Found:
    from governance.search.excerpts import focus_on

    found = _find(
        actor, view, authority, lambda index: index.search(query, sees=view, limit=limit, offset=offset)
    )
    focus = focus_on(query)
    matches = [(record, hit._replace(span=focus(record.content, hit.span))) for record, hit in found.matches]
    return found._replace(matches=matches)


def similar(actor: Actor, view: View, text: Text, *, limit: int) -> list[tuple[Record, Hit]]:
    from governance.search.index import Ranking

    def rank(index: Index) -> Ranking:
        hits = index.similar(text, sees=view, limit=limit)
        return Ranking(hits, len(hits), weak=False)

    return _find(actor, view, Authority.APPROVED, rank).matches


def listing(actor: Actor, view: View, authority: str = Authority.APPROVED) -> RecordQuerySet:
    found = Record.objects.visible_to(actor).filter(authority=authority, project__in=["", *view.projects])
    if view.type:
        found = found.filter(type=view.type)
    if view.paths is not None:
        found = found.filter(
            room__in=list(filter(view.sees_room, found.values_list("room", flat=True).distinct()))
        )
    # PostgreSQL would otherwise sort by its locale.
    return found.order_by(Collate("id", "C") if connection.vendor == "postgresql" else "id")


def _find(actor: Actor, view: View, authority: str, rank: Callable[[Index], Ranking]) -> Found:
    """Access is checked for the whole view, since all that it sees shapes each score and count."""
    if authority != Authority.APPROVED:
        actor.require(Role.VIEWER)
    if not all(map(actor.reaches, view.projects)):
        raise Forbidden("project: this read reaches beyond what the connection may see.")
    from governance.catalog import catalog_of, records_by_id

    catalog = catalog_of(authority)
    while True:
        with catalog.index.reading(view, lambda: catalog.catch_up(view)):
            change, ranking = catalog.change, rank(catalog.index)
        records = records_by_id([hit.key for hit in ranking.hits])
        matches = [(records[hit.key], hit) for hit in ranking.hits]
        # A record that changed after it was ranked no longer fits its score, so rank again.
        if all(record.change <= change for record, _ in matches):
            return Found(matches, ranking.total, ranking.weak)

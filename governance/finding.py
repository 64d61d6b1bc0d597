"""Finds the records that a view sees: by meaning, by likeness, or in id order."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from django.db import connection
from django.db.models.functions import Collate

from governance.actors import Actor
from governance.errors import Forbidden
from governance.models import Authority, Record
from governance.models.records import RecordQuerySet
from governance.scopes import View
from governance.search.text import Text

if TYPE_CHECKING:
    from governance.search.index import Hit, Index


class Found(NamedTuple):
    matches: list[tuple[Record, Hit]]
    total: int
    weak: bool


def search(
    actor: Actor, view: View, query: str, *, limit: int, offset: int = 0, authority: str = Authority.APPROVED
) -> Found:
    def rank(index: Index) -> tuple[list[Hit], int, bool]:
        ranking = index.search(query, sees=view, limit=limit, offset=offset)
        return ranking.hits, ranking.total, ranking.weak

    return _find(actor, view, authority, rank)


def similar(actor: Actor, view: View, text: Text, *, limit: int) -> list[tuple[Record, Hit]]:
    return _find(
        actor, view, Authority.APPROVED, lambda index: (index.similar(text, sees=view, limit=limit), 0, False)
    ).matches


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


def _find(
    actor: Actor, view: View, authority: str, rank: Callable[[Index], tuple[list[Hit], int, bool]]
) -> Found:
    # Only searching pays for importing numpy.
    from governance.catalog import catalog_of

    catalog = catalog_of(authority)
    while True:
        change = catalog.catch_up(view)
        hits, total, weak = rank(catalog.index)
        records = Record.objects.visible_to(actor).in_bulk([hit.key for hit in hits])
        # A record that changed after it was ranked no longer fits its score, so rank again.
        if all(hit.key in records and records[hit.key].change <= change for hit in hits):
            return Found([(records[hit.key], hit) for hit in hits], total, weak)
        if catalog.catch_up(view) == change:
            raise Forbidden("project: this read reaches beyond what the connection may see.")

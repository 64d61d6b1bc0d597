"""Reads out every approved record, a page at a time."""

from collections.abc import Callable, Iterator

from django.db.models import QuerySet

from governance import limits, read_log, scopes, screening
from governance.actors import Actor
from governance.drafts import Draft
from governance.models import Authority, Record
from governance.results import Result, to_json

_PAGE_RECORDS = 1_000


def export_records(actor: Actor, *, project: str = "", after: str = "") -> Result:
    """As `store`'s arguments. With no project named, those of every project within reach."""
    live = Record.objects.visible_to(actor).filter(authority=Authority.APPROVED)
    if project:
        live = live.filter(project__in=["", scopes.project_for(actor, project)])
    return page_after(actor, "export_records", live, after, _as_arguments)


def page_after(
    actor: Actor, tool: str, rows: QuerySet[Record], after: str, show: Callable[[Record], Result]
) -> Result:
    """In order of id, so that what is approved meanwhile shifts no page."""
    following = rows.filter(id__gt=screening.identifier("after", after)).order_by("id")
    shown: list[Result] = []
    size = 0
    for record in following[:_PAGE_RECORDS].iterator(chunk_size=50):
        shown.append(show(record))
        size += len(to_json(shown[-1]))
        if size > limits.TEXT_BYTES:
            break
    ids = [record["id"] for record in shown]
    if ids:
        read_log.log(actor, tool, project=actor.project, returned=ids)
    return {"records": shown, "after": ids[-1] if ids else None}


def every_record(fetch: Callable[[str], Result]) -> Iterator[Result]:
    """Follows the pages of `page_after` to their end."""
    page = fetch("")
    while page["after"]:
        yield from page["records"]
        page = fetch(page["after"])


def _as_arguments(record: Record) -> Result:
    return {"id": record.id, **{name: value for name, value in Draft.of(record).fields().items() if value}}

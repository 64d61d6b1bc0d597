"""What agents read: a route to the records that fit an intent, and the records themselves."""

import re

from governance import finding, read_log, results, screening
from governance.actors import Actor, Role
from governance.drafts import LONG_FIELDS, Draft
from governance.errors import Invalid
from governance.models import Authority, Record, RecordType
from governance.results import Result
from governance.scopes import View, view_for
from governance.search import engine

# A record up to this size is returned whole in a list; a longer one as an excerpt.
EXCERPT_CHARS = 1_200
_EVIDENCE_CHARS = 500
_SUMMARY_CHARS = 200
_HEADING_MARKS = re.compile(r"^#{1,6} ", re.MULTILINE)
_LOOK_ALIKES = 3
# Reads by id and plain listings involve no ranking, and so no model.
_UNRANKED = "unranked-1"

_NO_MATCH = "Nothing approved matches this. Do not assume that the team has decided it."
_WEAK_MATCH = "These are weak matches: check that they apply before you rely on them."
_NO_PROJECT = "No project is known here, so only palace scope was read; pass project to read one."
_UNKNOWN_ID = "No approved record has this id."


def get_route(
    actor: Actor,
    *,
    intent: str,
    scope: str = "",
    project: str = "",
    room: str = "",
    limit: int = 20,
    offset: int = 0,
) -> Result:
    intent = screening.required("intent", screening.query("intent", intent))
    view = view_for(actor, scope=scope, project=project, room=room)
    found = finding.search(actor, view, intent, limit=screening.limit(limit), offset=screening.offset(offset))
    nodes = [_node(record, hit.score, hit.span) for record, hit in found.matches]
    result = _ranked_page("nodes", nodes, found, offset, _scope_hint(view, scope))
    _log(actor, "get_route", view, result["nodes"], query=intent)
    return result


def recall(
    actor: Actor,
    *,
    query: str = "",
    id: str = "",
    type: str = "",
    scope: str = "",
    project: str = "",
    room: str = "",
    limit: int = 10,
    offset: int = 0,
    authority: str = "",
) -> Result:
    query, id = screening.query("query", query), screening.identifier("id", id)
    limit, offset = screening.limit(limit), screening.offset(offset)
    if query and id:
        raise Invalid("id", "does not go with query. Give one of the two.")
    if authority:
        actor.require(Role.VIEWER)
    authority = screening.choice("authority", authority or Authority.APPROVED, Authority).value
    type = type and screening.choice("type", type, RecordType).value
    view = view_for(actor, scope=scope, project=project, room=room, type=type)
    if id:
        result = _fetch(actor, id, authority, offset)
    elif query:
        found = finding.search(actor, view, query, limit=limit, offset=offset, authority=authority)
        items = [excerpt(record, hit.span) | {"score": hit.score} for record, hit in found.matches]
        result = _ranked_page("records", items, found, offset, _scope_hint(view, scope))
    else:
        listed = finding.listing(actor, view, authority)
        items = [excerpt(record) for record in listed[offset : offset + limit]]
        message = "" if items else f"No {authority} records here. {_scope_hint(view, scope)}".strip()
        result = results.page(
            "records", items, total=listed.count(), offset=offset, route_version=_UNRANKED, message=message
        )
    _log(actor, "recall", view, result["records"], query=query, target=id)
    return result


def similar_records(actor: Actor, draft: Draft) -> list[Result]:
    view = View(frozenset({draft.place.project or actor.project} - {""}))
    matches = finding.similar(actor, view, draft.text, limit=_LOOK_ALIKES)
    return [_node(record, hit.score, hit.span) | {"title": record.title} for record, hit in matches]


def describe(record: Record) -> Result:
    """A whole record as agents receive it. It holds no date or name, which would depend on history."""
    fields = Draft.of(record).fields()
    shown = {"id": record.id, **fields, "project": record.project or None, "room": record.room or None}
    if record.stale:
        shown["stale"] = True
    if record.authority != Authority.APPROVED:
        shown |= {"authority": record.authority, "successor": record.successor_id}
    return shown


def excerpt(record: Record, span: tuple[int, int] | None = None) -> Result:
    """A short record whole, or a long one's matching part with the way to the rest."""
    prose = [name for name in LONG_FIELDS if name != "evidence"]
    shown = results.window(describe(record), prose, 0, EXCERPT_CHARS)
    shown = results.window(shown, ["evidence"], 0, _EVIDENCE_CHARS)
    if not shown.get("truncated"):
        return shown
    if span:
        # Search reads the fields as one text, with a blank line between them.
        start, end = span
        for name, value in {"content": record.content, **Draft.of(record).details}.items():
            if shown[name] != value and (part := value[max(start, 0) : max(end, 0)].strip("\n")):
                shown[name] = part
            start, end = start - len(value) - 2, end - len(value) - 2
    return shown | {"fetch_ref": fetch_ref(record)}


def fetch_ref(record: Record) -> str:
    return f"recall_{record.type}s --id {record.id}"


def _fetch(actor: Actor, id: str, authority: str, offset: int) -> Result:
    readable = Record.objects.visible_to(actor)
    if record := readable.filter(pk=id, authority=authority).first():
        return results.page_of_one(
            "records", describe(record), long_fields=LONG_FIELDS, offset=offset, route_version=_UNRANKED
        )
    successor = readable.filter(pk=_last_successor(actor, id), authority=Authority.APPROVED).first()
    if successor is None:
        return results.page("records", [], total=0, offset=0, route_version=_UNRANKED, message=_UNKNOWN_ID)
    message = f"This record was superseded by {successor.id}. Fetch it with: {fetch_ref(successor)}"
    return results.page(
        "records", [], total=0, offset=0, route_version=_UNRANKED, message=message, successor=successor.id
    )


def _last_successor(actor: Actor, id: str) -> str:
    """The end of a retired record's chain. A successor is live when it is named, so chains never loop."""
    retired = Record.objects.filter(actor.reach, authority=Authority.RETIRED).values_list(
        "successor", flat=True
    )
    while successor := retired.filter(pk=id).first():
        id = successor
    return id


def _node(record: Record, score: float, span: tuple[int, int]) -> Result:
    node = {
        "id": record.id,
        "kind": record.type,
        "fetch_ref": fetch_ref(record),
        "score": score,
        "summary": _summary(record, span[0]),
    }
    return node | {"stale": True} if record.stale else node


def _summary(record: Record, start: int) -> str:
    passage = " ".join(_HEADING_MARKS.sub("", record.content[start : start + 2 * _SUMMARY_CHARS]).split())
    if not passage.lstrip("-*+ ").startswith(record.title.removesuffix("…")):
        passage = f"{record.title}: {passage}".removesuffix(": ")
    return passage if len(passage) <= _SUMMARY_CHARS else passage[:_SUMMARY_CHARS].rstrip() + "…"


def _ranked_page(
    name: str, items: list[Result], found: finding.Found, offset: int, scope_hint: str
) -> Result:
    if not found.total:
        remarks = [_NO_MATCH, scope_hint]
    else:
        remarks = [
            _WEAK_MATCH if found.weak else "",
            "" if items else f"There are only {found.total} matches.",
        ]
    message = " ".join(filter(None, [*remarks, engine.notice()]))
    return results.page(
        name, items, total=found.total, offset=offset, route_version=engine.route_version(), message=message
    )


def _scope_hint(view: View, scope: str) -> str:
    return "" if view.projects or scope else _NO_PROJECT


def _log(actor: Actor, tool: str, view: View, items: list[Result], *, query: str, target: str = "") -> None:
    returned = [item["id"] for item in items]
    read_log.log(
        actor, tool, query=query, target=target, project=min(view.projects, default=""), returned=returned
    )

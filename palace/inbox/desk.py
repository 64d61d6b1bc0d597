"""The inbox page, and the parts of it that its script fetches."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from governance import proposals, records
from governance.actors import Actor, Role
from governance.admin_pages import Section, add_link, page, render_page
from governance.display import diff
from governance.models import Proposal, Record
from palace.inbox.editing import EditForm
from palace.inbox.filters import ROWS, Filters, stretch, waiting_for
from palace.inbox.item import QUICK_REASONS, Item, whole
from palace.inbox.likeness import cards_for

add_link(Section.INBOX, "Pending", "admin:index")


@page("", name="index")
def inbox(request: HttpRequest, actor: Actor) -> HttpResponse:
    return show_desk(request, actor, request.GET.get("id", ""))


def show_desk(request: HttpRequest, actor: Actor, id: str, refused: EditForm | None = None) -> HttpResponse:
    filters, waiting = Filters.of(request), waiting_for(actor)
    queue = filters.narrow(waiting)
    rows = stretch(queue)
    if not rows and not id and _is_empty(actor):
        return render_page(request, "admin/inbox/welcome.html", title="Welcome to Palace")
    context: dict[str, Any] = {}
    if id or rows:
        item = Item(actor, proposals.get(actor, id or rows[0].id))
        if item.proposal not in rows[:ROWS] and queue.filter(pk=item.proposal.id).exists():
            rows, context["starts_midway"] = [item.proposal, *stretch(queue, item.proposal)], True
        context |= _item_context(item, filters, refused) | cards_for(item) | _neighbours(item.proposal, rows)
    context |= _rows_context(actor, rows, filters) | {"total": queue.count(), "menus": filters.menus(waiting)}
    receipts = request.GET.getlist("undo")
    return render_page(request, "admin/inbox/desk.html", title="Inbox", receipts=receipts, **context)


@page("inbox/rows/", name="inbox_rows")
def more_rows(request: HttpRequest, actor: Actor) -> HttpResponse:
    filters, after = Filters.of(request), request.GET.get("after")
    queue = filters.narrow(waiting_for(actor))
    rows = stretch(queue, proposals.get(actor, after) if after else None)
    html = render_to_string("admin/inbox/rows.html", _rows_context(actor, rows, filters))
    return JsonResponse({"html": html, "total": queue.count(), "more": len(rows) > ROWS})


@page("inbox/<str:id>/item/", name="inbox_item")
def item_part(request: HttpRequest, actor: Actor, id: str) -> HttpResponse:
    item = Item(actor, proposals.get(actor, id))
    return HttpResponse(render_to_string("admin/inbox/item.html", _item_context(item, Filters.of(request))))


@page("inbox/<str:id>/look-alikes/", name="inbox_look_alikes")
def look_alikes_part(request: HttpRequest, actor: Actor, id: str) -> HttpResponse:
    item = Item(actor, proposals.get(actor, id))
    context = {"item": item, "filters": Filters.of(request), **cards_for(item)}
    return HttpResponse(render_to_string("admin/inbox/look_alikes.html", context))


@page("inbox/<str:id>/beside/<str:other>/", name="inbox_compare")
def compare(request: HttpRequest, actor: Actor, id: str, other: str) -> HttpResponse:
    ours = proposals.get(actor, id)
    theirs = proposals.get(actor, other) if other.startswith("prop_") else records.get(actor, other)
    sides = zip((theirs, ours), diff.sides(whole(theirs), whole(ours)), strict=True)
    back = Filters.of(request).inbox_url(id=ours.id)
    return render_page(request, "admin/inbox/compare.html", title="Side by side", sides=sides, back=back)


def _is_empty(actor: Actor) -> bool:
    return not (Proposal.objects.visible_to(actor).exists() or Record.objects.visible_to(actor).exists())


def _item_context(item: Item, filters: Filters, refused: EditForm | None = None) -> dict[str, Any]:
    editor = refused or (EditForm(item.actor, item.proposal) if item.can_edit else None)
    return {"item": item, "editor": editor, "reasons": QUICK_REASONS, "filters": filters}


def _rows_context(actor: Actor, rows: list[Proposal], filters: Filters) -> dict[str, Any]:
    return {
        "rows": rows[:ROWS],
        "beyond": rows[ROWS] if len(rows) > ROWS else None,
        "filters": filters,
        "row_url": filters.inbox_url(id="-").removesuffix("-"),
        "can_review": actor.role >= Role.REVIEWER,
    }


def _neighbours(proposal: Proposal, rows: list[Proposal]) -> dict[str, Proposal | None]:
    at = rows.index(proposal) if proposal in rows else -1
    return {"previous": rows[at - 1] if at > 0 else None, "next": next(iter(rows[at + 1 :]), None)}

"""What has been decided, and the story of one proposal."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from governance import proposals, purging
from governance.actors import Actor
from governance.admin_pages import Section, add_link, page, render_page
from governance.audit import Event
from governance.bulk_review import Outcome
from governance.models import AuditEntry, Proposal, Status
from palace.inbox import desk  # noqa: F401 (its tab comes first)
from palace.inbox.filters import LISTED, ROWS, Filters
from palace.inbox.item import Item

add_link(Section.INBOX, "Decided", "admin:decided")

_DECIDED = [Status.APPROVED.value, Status.REJECTED.value]
_STEPS: dict[str, str] = {
    Event.PROPOSAL_SUBMITTED: "proposed it",
    Event.PROPOSAL_SIGHTED: "proposed it again",
    Event.PROPOSAL_APPROVED: "approved it",
    Event.PROPOSAL_REJECTED: "rejected it",
    Event.PROPOSAL_UNDONE: "returned it to the queue",
    purging.Event.PROPOSAL_PURGED: "purged a secret from it",
}
_MOST_STEPS = 50


@page("proposals/", name="decided")
def decided(request: HttpRequest, actor: Actor) -> HttpResponse:
    filters, visible = Filters.of(request), Proposal.objects.visible_to(actor)
    status = next((each for each in _DECIDED if each == request.GET.get("status")), "")
    found = filters.narrow(visible.filter(status=status) if status else visible.exclude(reviewed_at=None))
    listed = found.only(*LISTED, "status", "reviewed_by", "reviewed_at", "reason").order_by(
        "-reviewed_at", "-id"
    )
    return render_page(
        request,
        "admin/inbox/decided.html",
        title="Decided",
        page=Paginator(listed, ROWS).get_page(request.GET.get("page")),
        query=filters.query(status=status),
        filters=filters,
        menus=[
            {"name": "status", "chosen": status, "values": _DECIDED},
            *filters.menus(visible.filter(status__in=_DECIDED)),
        ],
    )


@page("proposals/<str:id>/", name="proposal")
def story(request: HttpRequest, actor: Actor, id: str) -> HttpResponse:
    proposal = proposals.get(actor, id)
    entries = AuditEntry.objects.visible_to(actor).filter(target=proposal.id, action__in=_STEPS)
    latest = list(entries.order_by("-id")[:_MOST_STEPS])
    return render_page(
        request,
        "admin/inbox/proposal.html",
        title=proposal.title,
        item=Item(actor, proposal),
        steps=[(entry, _STEPS[entry.action]) for entry in reversed(latest)],
        earlier_steps=entries.count() - len(latest),
        other_edits=[
            (name.replace("_", " "), ", ".join(value) if isinstance(value, list) else value)
            for name, value in sorted(proposal.edit.items())
            if name != "content"
        ],
        receipt=Outcome(proposal.id, proposal).receipt if actor.may_change(proposal.project) else "",
    )

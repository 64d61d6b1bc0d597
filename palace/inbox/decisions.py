"""Takes the inbox's forms. The script is answered in JSON; a plain form is sent on to the next proposal."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.text import Truncator

from governance import bulk_review, proposals
from governance.actors import Actor, Role
from governance.admin_pages import page
from governance.bulk_review import Outcome
from governance.errors import Invalid, PalaceError
from governance.invisible import reveal
from governance.models import Operation, Status
from palace.inbox.desk import show_desk
from palace.inbox.editing import EditForm
from palace.inbox.filters import Filters, stretch, waiting_for

_VERBS: dict[str, str] = {
    Status.APPROVED: "Approved",
    Status.REJECTED: "Rejected",
    Status.PROPOSED: "Reopened",
}


def _decision(route: str, name: str) -> Callable[[Any], Any]:
    return page(f"inbox/{route}/", name=f"inbox_{name}", role=Role.REVIEWER, methods=["POST"])


@_decision("<str:id>/approve", "approve")
def approve(request: HttpRequest, actor: Actor, id: str) -> HttpResponse:
    def work() -> list[Outcome]:
        edit = _succession(request.POST["supersedes"]) if "supersedes" in request.POST else None
        return bulk_review.keep(actor, id=id, duplicates=request.POST.getlist("duplicate"), edit=edit)

    return _answer(request, actor, _attempt(id, work))


@_decision("<str:id>/edit", "edit")
def edit_and_approve(request: HttpRequest, actor: Actor, id: str) -> HttpResponse:
    form = EditForm(actor, proposals.get(actor, id), request.POST)

    def work() -> list[Outcome]:
        for name, errors in form.errors.items():
            raise Invalid(name, " ".join(map(str, errors)))
        return bulk_review.keep(actor, id=id, edit=form.changes())

    outcomes = _attempt(id, work)
    if outcomes[0].refusal and not _wants_json(request):
        messages.error(request, outcomes[0].refusal)
        return show_desk(request, actor, id, refused=form)
    return _answer(request, actor, outcomes)


@_decision("<str:id>/reject", "reject")
def reject(request: HttpRequest, actor: Actor, id: str) -> HttpResponse:
    reason = " ".join(filter(None, [request.POST.get("quick"), request.POST.get("reason")]))
    return _answer(
        request, actor, _attempt(id, lambda: bulk_review.reject_all(actor, ids=[id], reason=reason))
    )


@_decision("undo", "undo")
def undo(request: HttpRequest, actor: Actor) -> HttpResponse:
    if not (receipts := request.POST.getlist("receipt")):
        raise Invalid("receipt", "is missing, so there is nothing to undo.")
    return _answer(request, actor, bulk_review.undo_all(actor, receipts=receipts))


def _succession(value: str) -> dict[str, Any]:
    record_id, _, version = value.partition("@")
    if not (version.isdecimal() and len(version) < 10 and int(version)):
        raise Invalid("supersedes", "must name a record and the version of it that was on screen.")
    return {"supersedes": record_id, "supersedes_version": int(version)}


def _attempt(id: str, work: Callable[[], list[Outcome]]) -> list[Outcome]:
    try:
        return work()
    except PalaceError as error:
        return [Outcome(id, refusal=str(error))]


def _wants_json(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def _answer(request: HttpRequest, actor: Actor, outcomes: list[Outcome]) -> HttpResponse:
    filters = Filters.of(request)
    queue = filters.narrow(waiting_for(actor))
    summary = _summary([each for each in outcomes if not each.refusal])
    refused = [each for each in outcomes if each.refusal]
    receipts = [each.receipt for each in outcomes if each.receipt]
    if _wants_json(request):
        concerned = [*(each.id for each in outcomes), *request.POST.getlist("duplicate")]
        # Refused ids come back too, and PostgreSQL cannot be asked about a NUL.
        storable = [id for id in concerned if id.isprintable()]
        return JsonResponse(
            {
                "summary": reveal(summary),
                "refusals": {each.id: reveal(each.refusal) for each in refused},
                "receipts": receipts,
                "waiting": list(queue.filter(pk__in=storable).values_list("id", flat=True)),
                "total": queue.count(),
            }
        )
    if summary:
        messages.success(request, summary)
    for each in refused:
        messages.error(request, each.refusal)
    shown = outcomes[0].id
    if outcomes[0].receipt:
        shown = next((row.id for row in stretch(queue, outcomes[0].proposal)), "")
    return redirect(filters.inbox_url(id=shown, undo=receipts))


def _summary(done: list[Outcome]) -> str:
    first, *others = [each.proposal for each in done] or [None]
    if first is None:
        return ""
    about = "the request to retire " if first.operation == Operation.RETIRE else ""
    said = f"{_VERBS[first.status]} {about}“{Truncator(first.title.removesuffix('.')).chars(70)}”"
    if first.status == Status.APPROVED and (replaced := first.effect.get("superseded")):
        said += f" in place of {replaced}"
    if others:
        said += f", and {'rejected' if first.reviewed_at else 'reopened'} {len(others)} more"
    return f"{said}."

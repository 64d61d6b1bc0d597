"""Deciding the ticked proposals: a page that confirms what is included, then one that reports."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from governance import bulk_review
from governance.actors import Actor, Role
from governance.admin_pages import page, render_page
from palace.inbox.filters import Filters
from palace.inbox.item import QUICK_REASONS, Item


@page("inbox/bulk/", name="inbox_bulk", role=Role.REVIEWER, methods=["POST"])
def bulk(request: HttpRequest, actor: Actor) -> HttpResponse:
    ids, filters = request.POST.getlist("id"), Filters.of(request)
    if not ids:
        messages.warning(request, "Tick some proposals first.")
        return redirect(filters.inbox_url())
    approving = request.POST.get("decision") == "approve"
    if "confirmed" not in request.POST:
        planned = bulk_review.plan(actor, ids=ids, approving=approving)
        return render_page(
            request,
            "admin/inbox/bulk_confirm.html",
            title="Approve in bulk" if approving else "Reject in bulk",
            approving=approving,
            included=[Item(actor, each.proposal) for each in planned if each.proposal and not each.refusal],
            outcomes=[each for each in planned if each.refusal],
            reasons=QUICK_REASONS.values(),
            filters=filters,
        )
    if approving:
        outcomes = bulk_review.approve_all(actor, ids=ids)
    else:
        outcomes = bulk_review.reject_all(actor, ids=ids, reason=request.POST.get("reason", ""))
    receipts = [each.receipt for each in outcomes if each.receipt]
    return render_page(
        request,
        "admin/inbox/bulk_report.html",
        title=f"{'Approved' if approving else 'Rejected'} {len(receipts)} of {len(outcomes)}",
        outcomes=outcomes,
        receipts=receipts,
        filters=filters,
    )

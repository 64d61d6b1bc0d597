"""The audit log, read-only. It pages by id and never counts, so its size does not matter."""

from datetime import UTC, datetime, time
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from governance.actors import Actor
from governance.admin.changes import changes
from governance.admin.forms import ROWS_PER_PAGE, Line
from governance.admin_pages import Section, add_link, page, render_page
from governance.models import AuditEntry

_KINDS = {
    "changes": Q(returned__isnull=True),
    "reads": Q(returned__isnull=False),
    "misses": Q(missed=True),
}


class Filters(forms.Form):
    show = forms.ChoiceField(
        required=False, choices=[("", "Everything"), *((kind, kind.title()) for kind in _KINDS)]
    )
    action = Line(example="record.edit")
    actor = Line(label="Who")
    target = Line(example="An id or a note's path")
    project = Line()
    until = forms.DateField(required=False, widget=forms.DateInput({"type": "date"}))
    before = forms.IntegerField(required=False, widget=forms.HiddenInput)


@page("audit/", name="audit")
def audit_log(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = Filters(request.GET)
    entries = list(_matching(actor, form.cleaned_data)[: ROWS_PER_PAGE + 1]) if form.is_valid() else []
    older = entries[ROWS_PER_PAGE - 1].id if len(entries) > ROWS_PER_PAGE else None
    return render_page(
        request,
        "admin/pages/audit.html",
        title="Audit log",
        form=form,
        entries=entries[:ROWS_PER_PAGE],
        older=older,
    )


@page("audit/<int:id>/", name="audit_entry")
def audit_entry(request: HttpRequest, actor: Actor, id: int) -> HttpResponse:
    entry = get_object_or_404(AuditEntry.objects.visible_to(actor), pk=id)
    return render_page(
        request,
        "admin/pages/audit_entry.html",
        title=entry.action,
        entry=entry,
        changes=changes(entry.before, entry.after),
    )


def _matching(actor: Actor, filters: dict[str, Any]) -> QuerySet[AuditEntry]:
    exact = {name: filters[name] for name in ("action", "actor", "target", "project") if filters[name]}
    entries = AuditEntry.objects.visible_to(actor).filter(_KINDS.get(filters["show"], Q()), **exact)
    if filters["until"]:
        entries = entries.filter(at__lte=datetime.combine(filters["until"], time.max, UTC))
    if filters["before"]:
        entries = entries.filter(id__lt=filters["before"])
    return entries.defer("before", "after").order_by("-id")


add_link(Section.AUDIT, "Audit log", "admin:audit")

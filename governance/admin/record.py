"""One record: its page, its history, and the steps that take it from agents or bring it back."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from governance import records, staleness
from governance.actors import Actor, Role
from governance.admin.changes import changes
from governance.admin.forms import Line, TextArea, cleaned, page_of, refusals_on
from governance.admin_pages import holds, page, render_page
from governance.models import Authority, Proposal, Record, Usage

_CHAIN_STEPS = 20
_VERSIONS_PER_PAGE = 10


class Seen(forms.Form):
    version = forms.IntegerField(min_value=1, widget=forms.HiddenInput)


class Restore(Seen):
    number = forms.IntegerField(min_value=1)


class Retire(Seen):
    reason = TextArea(rows=3, required=False, help_text="Kept in the audit log.")
    successor = Line(example="dec_…", help_text="An agent that asks for the old id is sent to this one.")


@page("knowledge/record/<str:id>/", name="record")
def record_page(request: HttpRequest, actor: Actor, id: str) -> HttpResponse:
    record = records.get(actor, id)
    proposals = Proposal.objects.visible_to(actor).only("status", "created_at", "title")
    return render_page(
        request,
        "admin/knowledge/record.html",
        **_about(actor, record),
        chain=_chain(actor, record),
        may_purge=holds(actor, Role.ADMIN),
        usage=Usage.objects.filter(target=record.id).first(),
        proposal=proposals.filter(record=record).order_by("created_at").last(),
        challenges=proposals.pending().filter(subject=record.id)[:5],
    )


@page("knowledge/record/<str:id>/history/", name="record_history")
def history(request: HttpRequest, actor: Actor, id: str) -> HttpResponse:
    record = records.get(actor, id)
    rows = page_of(request, record.versions.order_by("-number"), _VERSIONS_PER_PAGE)
    earlier = record.versions.filter(number__in=[version.number - 1 for version in rows])
    fields = dict(earlier.values_list("number", "fields"))
    versions = [(version, changes(fields.get(version.number - 1), version.fields)) for version in rows]
    return render_page(
        request, "admin/knowledge/history.html", **_about(actor, record), rows=rows, versions=versions
    )


@page("knowledge/record/<str:id>/restore/", name="record_restore", role=Role.REVIEWER, methods=["POST"])
def restore(request: HttpRequest, actor: Actor, id: str) -> HttpResponse:
    chosen = cleaned(Restore(request.POST))
    record = records.restore(actor, id=id, **chosen)
    messages.success(request, f"Agents now get the text of version {chosen['number']}.")
    return redirect("admin:record", record.id)


@page("knowledge/record/<str:id>/retire/", name="record_retire", role=Role.REVIEWER, methods=["GET", "POST"])
def retire(request: HttpRequest, actor: Actor, id: str) -> HttpResponse:
    record = records.get(actor, id)
    actor.require_change(record.project)
    form = Retire(request.POST or None, initial={"version": record.version})
    if form.is_valid():
        heir = form.cleaned_data["successor"].lower()
        if heir and not Record.objects.visible_to(actor).filter(pk=heir).exists():
            form.add_error("successor", "No record has this id.")
        else:
            with refusals_on(form):
                records.retire(actor, id=record.id, **form.cleaned_data)
                messages.success(request, "Retired. Agents no longer get it.")
                return redirect("admin:record", record.id)
    return render_page(request, "admin/knowledge/retire.html", **_about(actor, record), form=form)


@page("knowledge/record/<str:id>/reinstate/", name="record_reinstate", role=Role.REVIEWER, methods=["POST"])
def reinstate(request: HttpRequest, actor: Actor, id: str) -> HttpResponse:
    record = records.reinstate(actor, id=id)
    messages.success(request, "Reinstated. Agents get it again.")
    return redirect("admin:record", record.id)


@page("knowledge/record/<str:id>/send-back/", name="record_send_back", role=Role.REVIEWER, methods=["POST"])
def send_back(request: HttpRequest, actor: Actor, id: str) -> HttpResponse:
    proposal = records.send_back(actor, id=id, **cleaned(Seen(request.POST)))
    messages.success(request, "Sent back to the queue. Agents do not get it until it is approved again.")
    return redirect(f"{reverse('admin:index')}?id={proposal.id}")


@page("knowledge/record/<str:id>/confirm/", name="record_confirm", role=Role.REVIEWER, methods=["POST"])
def confirm(request: HttpRequest, actor: Actor, id: str) -> HttpResponse:
    staleness.confirm(actor, id=id, **cleaned(Seen(request.POST)))
    messages.success(request, "Confirmed. It is marked again if that code changes again.")
    return redirect("admin:stale")


def _about(actor: Actor, record: Record) -> dict[str, Any]:
    """What the heading of each of a record's pages shows."""
    may_change = actor.may_change(record.project)
    return {
        "title": record.title,
        "record": record,
        "may_change": may_change,
        "may_edit": may_change and record.authority == Authority.APPROVED,
    }


def _chain(actor: Actor, record: Record) -> list[Record]:
    """What it replaced, itself, and what replaced it, oldest first."""
    visible = Record.objects.visible_to(actor).only("title", "authority", "successor", "created_at")
    chain, earlier = [record], [record]
    while earlier and len(chain) < _CHAIN_STEPS:
        earlier = list(visible.filter(successor__in=earlier).order_by("created_at")[:_CHAIN_STEPS])
        chain = earlier + chain
    for _ in range(_CHAIN_STEPS):
        if not (heir := chain[-1].successor_id) or not (successor := visible.filter(pk=heir).first()):
            break
        chain.append(successor)
    return chain if len(chain) > 1 else []

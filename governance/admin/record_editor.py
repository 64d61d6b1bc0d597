"""Writing a record directly, editing one, and writing its successor."""

from typing import Any, cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from governance import limits, questions, records, staleness, storing
from governance.actors import Actor, Role
from governance.admin.changes import changes
from governance.admin.forms import Start, cleaned, refusals_on
from governance.admin.record_form import RecordForm, initial_of
from governance.admin_pages import page, render_page
from governance.drafts import Draft, Fields
from governance.models import Authority, Record
from governance.transactions import writing


@page("knowledge/new/", name="record_new", role=Role.REVIEWER, methods=["GET", "POST"])
def new(request: HttpRequest, actor: Actor) -> HttpResponse:
    start = cleaned(Start(request.GET))
    old = records.get(actor, start["supersedes"]) if start["supersedes"] else None
    question = questions.get(actor, start["question"]) if start["question"] else None
    initial = initial_of(old) if old else {name: start[name] for name in ("type", "project") if start[name]}
    if question:
        initial |= {
            "title": " ".join(question.query.split())[: limits.TITLE_CHARS],
            "project": question.project,
        }
    form = RecordForm(actor, request.POST or None, initial)
    preview = old
    if form.is_valid():
        with refusals_on(form):
            given = form.arguments() | {"supersedes": old.id if old else ""}
            entry = storing.check(actor, cast(storing.StoreArguments, given))
            preview = Record(**entry.draft.columns())
            if "preview" not in request.POST:
                if entry.replaces:
                    records.require_live(entry.replaces, version=form.cleaned_data["version"])
                return _publish(request, actor, entry, start["question"])
    title = "Write a successor" if old else "Write the answer" if question else "New record"
    return _editor(request, form, old, title=title, preview=preview, question=question)


@page("knowledge/record/<str:id>/edit/", name="record_edit", role=Role.REVIEWER, methods=["GET", "POST"])
def edit(request: HttpRequest, actor: Actor, id: str) -> HttpResponse:
    record = preview = records.get(actor, id)
    actor.require_change(record.project)
    if request.method != "POST":
        records.require_live(record)
    form = RecordForm(actor, request.POST or None, initial_of(record))
    form.fields["type"].disabled = True
    if form.is_valid():
        with refusals_on(form):
            preview = Record(**Draft.of(record).revised(actor, form.changes()).columns())
            if "preview" not in request.POST:
                return _save(request, actor, record, form)
    return _editor(request, form, record, title="Edit record", preview=preview)


def _save(request: HttpRequest, actor: Actor, record: Record, form: RecordForm) -> HttpResponse:
    confirms = record.stale and form.cleaned_data["confirm"]
    with writing():
        saved = records.edit(
            actor, id=record.id, changes=form.changes(), version=form.cleaned_data["version"]
        )
        if confirms:
            staleness.confirm(actor, id=record.id)
    if saved.version != record.version:
        messages.success(request, f"Saved as version {saved.version}.")
    else:
        messages.success(request, "Confirmed, with no change." if confirms else "Nothing changed.")
    return redirect("admin:record", record.id)


def _publish(request: HttpRequest, actor: Actor, entry: storing.Entry, question: int | None) -> HttpResponse:
    with writing():
        result = storing.publish(actor, entry)
        if question:
            questions.close(actor, id=question, answer=result["id"])
    if result["duplicate"]:
        messages.info(request, "This text was already approved, as this record.")
    else:
        messages.success(request, "Approved. Agents get it on their next call.")
    return redirect("admin:record", result["id"])


def _editor(request: HttpRequest, form: RecordForm, record: Record | None, **context: Any) -> HttpResponse:
    is_live = record is not None and record.authority == Authority.APPROVED
    seen = getattr(form, "cleaned_data", {}).get("version")
    if record and is_live and seen and seen != record.version:
        then: Fields | None = record.versions.filter(number=seen).values_list("fields", flat=True).first()
        context["meanwhile"] = {"changes": changes(then, Draft.of(record).fields())}
    return render_page(request, "admin/knowledge/editor.html", form=form, record=record, **context)

"""Writing a new note, and editing a note or a registry."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from governance import questions
from governance.actors import Actor, Role
from governance.admin.forms import Line, Start, TextArea, cleaned, offer_writable_projects, refusals_on
from governance.admin_pages import page, render_page
from governance.errors import Invalid
from governance.transactions import writing
from guidance import notes, paths, reader, registry
from guidance.admin.note import Seen
from guidance.models import Note
from guidance.paths import LAYERS, NotePath

_NEW_REGISTRY = f"""\
# Actions

```yaml
schema: {registry.SCHEMA}
actions:
  coding: {{aliases: [], instructions: [coding], workflows: []}}
```
"""


class NoteForm(Seen):
    text = TextArea(
        rows=20,
        required=False,
        help_text="Markdown. Front matter may give title, description, tags and paths.",
    )


class NewNoteForm(NoteForm):
    type = forms.ChoiceField(label="Layer", choices=[(layer, layer.title()) for layer in LAYERS])
    kind = Line(required=True, example="pr-review")
    project = forms.ChoiceField(required=False)


@page("guidance/new/", name="note_new", role=Role.REVIEWER, methods=["GET", "POST"])
def new(request: HttpRequest, actor: Actor) -> HttpResponse:
    initial = cleaned(Start(request.GET))
    question = questions.get(actor, initial["question"]) if initial["question"] else None
    if question:
        initial |= {"kind": paths.name_from(question.query), "project": question.project}
    form = NewNoteForm(request.POST or None, initial=initial)
    offer_writable_projects(form, actor, "Global")
    if "preview" not in request.POST and form.is_valid():
        typed = form.cleaned_data
        with refusals_on(form), writing():
            where = NotePath(typed["type"], paths.clean_name(typed["kind"]), typed["project"])
            if notes.for_editing(where).exists:
                raise Invalid("kind", f"is taken: edit {where.path}, or choose another.")
            notes.save(actor, path=where.path, text=typed["text"], revision="")
            if question:
                questions.close(actor, id=question.id, answer=where.path)
            return _saved(request, where)
    preview = reader.read(NotePath("instruction", "note"), form["text"].value() or "")
    return render_page(
        request, "admin/guidance/editor.html", title="New note", form=form, preview=preview, question=question
    )


@page("guidance/edit/<path:path>", name="note_edit", role=Role.REVIEWER, methods=["GET", "POST"])
def edit(request: HttpRequest, actor: Actor, path: str) -> HttpResponse:
    where = notes.locate(actor, path)
    actor.require_change(where.project)
    note = notes.for_editing(where)
    blank = _NEW_REGISTRY if where.type == "registry" else ""
    text = note.text.removeprefix(reader.BOM) if note.exists else blank
    form = NoteForm(request.POST or None, initial={"text": text, "revision": note.revision})
    if "preview" not in request.POST and form.is_valid():
        if note.exists and "text" not in form.changed_data:
            messages.success(request, "Nothing changed.")
            return redirect("admin:note", where.path)
        with refusals_on(form):
            notes.save(actor, path=where.path, **form.cleaned_data)
            return _saved(request, where)
    return render_page(
        request,
        "admin/guidance/editor.html",
        title=f"Edit {where.path}",
        form=form,
        note=note,
        preview=reader.read(where, form["text"].value() or ""),
        meanwhile=_meanwhile(note, form["revision"].value() or ""),
    )


def _meanwhile(note: Note, seen: str) -> dict[str, str] | None:
    """What was saved while the form was open."""
    if seen == note.revision:
        return None
    digest = seen.removeprefix("rev_")
    started_from = note.revisions.filter(hash__startswith=digest) if note.number and digest.isalnum() else ()
    return {"before": next((revision.text for revision in started_from), ""), "after": note.text}


def _saved(request: HttpRequest, where: NotePath) -> HttpResponse:
    messages.success(request, "Saved. Agents get it on their next call.")
    return redirect("admin:note", where.path)

"""One note: its page, its revisions, and deleting or reverting it."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from governance.actors import Actor, Role
from governance.admin.forms import Line, cleaned, page_of
from governance.admin_pages import page, render_page
from governance.models import Proposal, Usage
from guidance import notes, reader
from guidance.library import Library
from guidance.models import Note, Revision

_REVISIONS_PER_PAGE = 10


class Seen(forms.Form):
    revision = Line(widget=forms.HiddenInput)


class Revert(Seen):
    number = forms.IntegerField(min_value=1)


@page("guidance/note/<path:path>", name="note")
def note_page(request: HttpRequest, actor: Actor, path: str) -> HttpResponse:
    note = notes.get(actor, path=path)
    library = Library(actor, note.project)
    actions = library.registry().actions.values()
    listed = "workflows" if note.type == "workflow" else "instructions"
    return render_page(
        request,
        "admin/guidance/note.html",
        **_about(actor, note),
        actions=[action.id for action in actions if note.kind in getattr(action, listed)],
        latest=note.revisions.defer("text").get(number=note.number),
        usage=Usage.objects.filter(target=note.path).first(),
        challenges=Proposal.objects.visible_to(actor).pending().filter(subject=note.path).only("title")[:5],
    )


@page("guidance/history/<path:path>", name="note_history")
def history(request: HttpRequest, actor: Actor, path: str) -> HttpResponse:
    note = notes.get(actor, path=path)
    rows = page_of(request, note.revisions.order_by("-number"), _REVISIONS_PER_PAGE)
    revisions = with_earlier_text(list(rows))
    return render_page(
        request, "admin/guidance/history.html", **_about(actor, note), rows=rows, revisions=revisions
    )


@page("guidance/revert/<path:path>", name="note_revert", role=Role.REVIEWER, methods=["POST"])
def revert(request: HttpRequest, actor: Actor, path: str) -> HttpResponse:
    chosen = cleaned(Revert(request.POST))
    note = notes.revert(actor, path=path, **chosen)
    messages.success(request, f"Agents now get the text of revision {chosen['number']}.")
    return redirect("admin:note", note.path)


@page("guidance/delete/<path:path>", name="note_delete", role=Role.REVIEWER, methods=["POST"])
def delete(request: HttpRequest, actor: Actor, path: str) -> HttpResponse:
    note = notes.delete(actor, path=path, **cleaned(Seen(request.POST)))
    messages.success(request, "Deleted, with its file. You can bring it back from here.")
    return redirect("admin:note_history", note.path)


def with_earlier_text(revisions: Sequence[Revision]) -> list[tuple[Revision, str]]:
    wanted = [Q(note=revision.note_id, number=revision.number - 1) for revision in revisions]
    earlier = Revision.objects.filter(Q(*wanted, _connector=Q.OR)) if wanted else Revision.objects.none()
    texts = {(note, number + 1): text for note, number, text in earlier.values_list("note", "number", "text")}
    return [(revision, texts.get((revision.note_id, revision.number), "")) for revision in revisions]


def _about(actor: Actor, note: Note) -> dict[str, Any]:
    content = reader.read(note.where, note.text)
    return {
        "title": content.title,
        "note": note,
        "document": content,
        "may_change": actor.may_change(note.project),
    }

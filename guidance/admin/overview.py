"""Guidance as a whole: its notes, the registry, unreviewed changes and the vault's problems."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from governance.actors import Actor, Role
from governance.admin.forms import cleaned, offer_projects, page_of, project_slugs
from governance.admin_pages import Section, add_link, page, render_page
from guidance import binding, checks, notes, paths, reader, vault
from guidance.admin.note import with_earlier_text
from guidance.library import Library
from guidance.models import Note, Revision
from guidance.take_back import take_back

LAYER_ROLES = {
    "instruction": "Binding. Agents must follow them.",
    "suggestion": "Preferences, served after the instructions.",
    "workflow": "Playbooks, served by name or through an action.",
}
_CHANGES_PER_PAGE = 20


class ProjectFilter(forms.Form):
    project = forms.ChoiceField(required=False)


@page("guidance/", name="notes")
def all_notes(request: HttpRequest, actor: Actor) -> HttpResponse:
    problems = vault.sync_all(actor)
    form = _filter(request, actor, "Any")
    found = Note.objects.visible_to(actor).exclude(type="registry").order_by("project", "kind")
    if project := cleaned(form)["project"]:
        found = found.filter(project__in=["", project])
    rows = page_of(request, found.live(), size=200)
    layers = [
        (layer, role, [(note, reader.read(note.where, note.text)) for note in rows if note.type == layer])
        for layer, role in LAYER_ROLES.items()
    ]
    return render_page(
        request,
        "admin/guidance/notes.html",
        title="Guidance",
        form=form,
        rows=rows,
        layers=layers,
        deleted=found.filter(hash="").only("path"),
        unreviewed=Revision.objects.visible_to(actor).awaiting_review().count(),
        problems=problems,
    )


@page("guidance/actions/", name="actions")
def actions(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = _filter(request, actor, "Global only")
    library = Library(actor, cleaned(form)["project"])
    registry = library.registry()
    table = [(action, library.bundle(action)) for action in registry.actions.values()]
    library.report_shared_aliases(registry)
    return render_page(
        request,
        "admin/guidance/actions.html",
        title="Actions",
        form=form,
        table=table,
        project=library.project,
        registry_path=paths.registry_path(library.project).path,
        may_change=actor.may_change(library.project),
        problems=library.problems,
    )


@page("guidance/changes/", name="note_changes")
def unreviewed(request: HttpRequest, actor: Actor) -> HttpResponse:
    vault.sync_all(actor)
    waiting = Revision.objects.visible_to(actor).awaiting_review().select_related("note").defer("note__text")
    rows = page_of(request, waiting.order_by("-id"), _CHANGES_PER_PAGE)
    changes = [
        (revision, before, actor.may_change(revision.note.project))
        for revision, before in with_earlier_text(list(rows))
    ]
    return render_page(request, "admin/guidance/changes.html", title="To review", rows=rows, changes=changes)


@page("guidance/changes/keep/", name="note_keep", role=Role.REVIEWER, methods=["POST"])
def keep(request: HttpRequest, actor: Actor) -> HttpResponse:
    ids = [int(id) for id in request.POST.getlist("id") if id.isdecimal() and len(id) < 19]
    kept = notes.mark_reviewed(actor, ids=ids)
    messages.success(request, "Kept." if kept else "Someone has already dealt with that.")
    return redirect("admin:note_changes")


@page("guidance/changes/<int:id>/revert/", name="note_take_back", role=Role.REVIEWER, methods=["POST"])
def revert(request: HttpRequest, actor: Actor, id: int) -> HttpResponse:
    take_back(actor, id=id)
    messages.success(request, "Reverted. The note's history keeps both texts.")
    return redirect("admin:note_changes")


@page("guidance/problems/", name="note_problems")
def problems(request: HttpRequest, actor: Actor) -> HttpResponse:
    found = checks.problems(actor)
    conflicts = Revision.objects.visible_to(actor).awaiting_review().filter(conflict=True).count()
    existing = set(Note.objects.visible_to(actor).values_list("path", flat=True))
    return render_page(
        request,
        "admin/guidance/problems.html",
        title="Vault",
        problems=[(problem, problem.path in existing) for problem in found],
        conflicts=conflicts,
        folder=binding.current().bound_to,
    )


def _filter(request: HttpRequest, actor: Actor, without_project: str) -> ProjectFilter:
    form = ProjectFilter(request.GET)
    offer_projects(form, project_slugs(actor), ("", without_project))
    return form


add_link(Section.GUIDANCE, "Notes", "admin:notes")
add_link(Section.GUIDANCE, "Actions", "admin:actions")
add_link(Section.GUIDANCE, "To review", "admin:note_changes")
add_link(Section.GUIDANCE, "Vault", "admin:note_problems")

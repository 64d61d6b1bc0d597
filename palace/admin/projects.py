"""Projects, with what each holds and its auto-apply switch."""

from django import forms
from django.contrib import messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from governance import health, people, scopes
from governance.actors import Actor, Role
from governance.admin.forms import Line, page_of, refusals_on
from governance.admin_pages import holds, page, render_page
from governance.models import Project, Proposal
from guidance import notes
from guidance.models import AutoApply, Note


class NewProject(forms.Form):
    project = Line(label="Slug", required=True, example="shop")


@page("projects/", name="projects", methods=["GET", "POST"])
def projects(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = NewProject(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            people.create_project(actor, **form.cleaned_data)
            messages.success(request, "Added.")
            return redirect("admin:projects")
    rows = page_of(request, Project.objects.visible_to(actor))
    records = _by_project(health.live_records(actor))
    pending = _by_project(Proposal.objects.visible_to(actor).pending())
    note_counts = _by_project(Note.objects.visible_to(actor).live())
    automatic = set(AutoApply.objects.values_list("project", flat=True))
    table = [
        {
            "project": project,
            "records": records.get(project.slug, 0),
            "pending": pending.get(project.slug, 0),
            "notes": note_counts.get(project.slug, 0),
            "automatic": project.slug in automatic,
        }
        for project in rows
    ]
    return render_page(
        request,
        "admin/settings/projects.html",
        title="Projects",
        rows=rows,
        table=table,
        form=form if holds(actor, Role.ADMIN) else None,
        may_switch=actor.role >= Role.ADMIN,
    )


@page("projects/<str:slug>/auto-apply/", name="auto_apply", role=Role.ADMIN, methods=["POST"])
def auto_apply(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    project = get_object_or_404(Project.objects.visible_to(actor), pk=scopes.slug(slug))
    enabled = request.POST.get("enabled") == "on"
    notes.set_auto_apply(actor, project=project.slug, enabled=enabled)
    outcome = "go live at once, and are listed for review" if enabled else "wait for approval"
    messages.success(request, f"In {project.slug}, the suggestions that agents append now {outcome}.")
    return redirect("admin:projects")


def _by_project(rows: QuerySet) -> dict[str, int]:
    return dict(rows.order_by().values_list("project").annotate(Count("project")))

"""What would an agent see? Calls the agents' own tools, with an agent's rights."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse

from governance import finding, limits, scopes
from governance.actors import Actor, Role
from governance.admin.forms import Line, offer_projects, project_slugs, refusals_on
from governance.admin_pages import Section, add_link, page, render_page
from governance.results import to_json
from palace import tools


class Task(forms.Form):
    intent = Line(max_length=limits.QUERY_CHARS, example="add rate limiting to the login endpoint")
    action = Line(max_length=limits.SLUG_CHARS, example="commit")
    project = forms.ChoiceField(required=False)
    room = Line(example="src/auth/jwt.py")


class Part(NamedTuple):
    name: str
    score: float
    x: float
    width: float


@page("agent-view/", name="agent_view")
def agent_view(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = Task(request.GET)
    offer_projects(form, project_slugs(actor), ("", "None"))
    answers: dict[str, Any] = {}
    if form.is_valid() and (form.cleaned_data["intent"] or form.cleaned_data["action"]):
        task = dict(form.cleaned_data)
        with refusals_on(form):
            answers = _answers(_agent(actor, task.pop("project")), **task)
    return render_page(
        request, "admin/pages/agent_view.html", title="What would an agent see?", form=form, **answers
    )


def _agent(person: Actor, project: str) -> Actor:
    """Its interface stays the admin, so that trying a question counts as no read and no miss."""
    return Actor(
        name=person.name,
        role=Role.AGENT,
        interface=person.interface,
        project=project,
        projects=frozenset({project}) if project else person.projects,
    )


def _answers(agent: Actor, *, intent: str, action: str, room: str) -> dict[str, Any]:
    answers = {
        "bundle": _call(agent, "resolve_action", intent=intent, action=action),
        "brief": _call(agent, "brief", intent=intent, action=action, paths=[room] if room else []),
    }
    if intent:
        answers["route"] = _scored_route(agent, intent, room)
    return answers


def _scored_route(agent: Actor, intent: str, room: str) -> dict[str, Any]:
    """Agents are not sent a score's parts, so those come from the same search, made again."""
    route = _call(agent, "get_route", intent=intent, room=room)
    nodes = {node["id"]: node for node in route["result"]["nodes"]}
    found = finding.search(agent, scopes.view_for(agent, room=room), intent, limit=max(len(nodes), 1))
    route["scored"] = [
        (nodes[record.id], record.title, _bar(hit.parts, best=found.matches[0][1].score))
        for record, hit in found.matches
        if record.id in nodes
    ]
    return route


def _bar(parts: Mapping[str, float], best: float) -> list[Part]:
    """A score's parts end to end, in percent of 1, or of the best score if that is higher."""
    bar, x = [], 0.0
    for name, score in parts.items():
        if score:
            bar.append(Part(name, score, x, width := max(score, 0) * 100 / max(best, 1)))
            x += width
    return bar


def _call(agent: Actor, tool: str, **arguments: Any) -> dict[str, Any]:
    given = {name: value for name, value in arguments.items() if value}
    result = tools.call(agent, tool, given)
    return {"tool": tool, "result": result, "exact": to_json(result)}


add_link(Section.AGENT_VIEW, "Agent view", "admin:agent_view")

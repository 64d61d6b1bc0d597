"""Lists of records: by type, by search, and those that need a look."""

import re
from typing import Any

from django import forms
from django.core.paginator import Page
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator

from governance import finding, health, limits, rooms, screening
from governance.actors import Actor
from governance.admin.forms import Line, offer_projects, page_of, project_slugs, refusals_on
from governance.admin_pages import Section, add_link, page, render_page
from governance.drafts import Draft
from governance.models import Authority, Record, RecordType
from governance.models.records import RecordQuerySet
from governance.scopes import View
from governance.search import engine

_NO_PROJECT = "-"
_EXCERPT_CHARS = 240
_OPENING_CHARS = 2_000
# An excerpt reads better without headings, tables, fences, link targets and emphasis.
_MARKUP = re.compile(r"^(?:#+ |\||```|---).*|\[(?P<label>[^\[\]]*)\]\([^()]*\)|\*\*|`", re.MULTILINE)
_LISTED_COLUMNS = ("type", "title", "project", "room", "authority", "stale", "updated_at")


class Filters(forms.Form):
    q = Line(label="Search", max_length=limits.QUERY_CHARS, example="Ask as an agent would, or paste an id")
    project = forms.ChoiceField(required=False)
    room = Line(label="Applies to path", example="src/auth/jwt.py")
    status = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Approved"),
            (Authority.RETIRED, "Retired"),
            (Authority.PROPOSED, "Back in the queue"),
            (Authority.REJECTED, "Rejected"),
        ],
    )


def records(request: HttpRequest, actor: Actor, type: str = "") -> HttpResponse:
    slugs = project_slugs(actor)
    form = Filters(request.GET)
    offer_projects(form, slugs, ("", "Any"), (_NO_PROJECT, "Palace scope only"))
    shown: dict[str, Any] = {}
    if form.is_valid():
        query, authority = form.cleaned_data["q"], form.cleaned_data["status"] or Authority.APPROVED
        if query and Record.objects.visible_to(actor).filter(pk=query.lower()).exists():
            return redirect("admin:record", query.lower())
        with refusals_on(form):
            view = _view(form.cleaned_data, slugs, type)
            if query:
                shown = _search(request, actor, view, screening.query("q", query), authority)
            else:
                shown = {
                    "rows": _listed(request, finding.listing(actor, view, authority).order_by("-change"))
                }
    title = f"{type.title()}s" if type else "Knowledge"
    return render_page(request, "admin/knowledge/list.html", title=title, type=type, form=form, **shown)


@page("knowledge/stale/", name="stale")
def stale(request: HttpRequest, actor: Actor) -> HttpResponse:
    rows = page_of(request, health.stale_records(actor), size=20)
    records = [(record, actor.may_change(record.project)) for record in rows]
    return render_page(
        request, "admin/knowledge/stale.html", title="Stale records", rows=rows, records=records
    )


@page("knowledge/never-recalled/", name="never_recalled")
def never_recalled(request: HttpRequest, actor: Actor) -> HttpResponse:
    rows = _listed(request, health.never_recalled(actor))
    return render_page(request, "admin/knowledge/never_recalled.html", title="Never recalled", rows=rows)


def _view(filters: dict[str, str], slugs: list[str], type: str) -> View:
    projects = {filters["project"]} - {_NO_PROJECT} if filters["project"] else slugs
    return View(frozenset(projects), (rooms.normalise(filters["room"]),) if filters["room"] else None, type)


def _listed(request: HttpRequest, found: RecordQuerySet) -> Page:
    """Ids first, so that paging deep into a large palace skips index entries and not whole rows."""
    rows = page_of(request, found.values_list("id", flat=True))
    ids = list(rows)
    records = Record.objects.only(*_LISTED_COLUMNS).annotate(opening=Left("content", _OPENING_CHARS))
    by_id = records.in_bulk(ids)
    rows.object_list = [_row(by_id[id], by_id[id].opening) for id in ids]
    return rows


def _search(request: HttpRequest, actor: Actor, view: View, query: str, authority: str) -> dict[str, Any]:
    found = finding.search(actor, view, query, limit=limits.PAGE_ITEMS, authority=authority)
    rows = page_of(request, found.matches)
    # Search fetches only the columns that agents are sent.
    listed = Record.objects.only(*_LISTED_COLUMNS).in_bulk([record.id for record, _ in rows])
    rows.object_list = [
        _row(listed[record.id], Draft.of(record).text.body[slice(*hit.span)]) | {"score": hit.score}
        for record, hit in rows
    ]
    return {"rows": rows, "found": found, "notice": engine.notice()}


def _row(record: Record, passage: str) -> dict[str, Any]:
    prose = _MARKUP.sub(lambda match: match["label"] or "", passage)
    excerpt = " ".join(prose.split()).removeprefix(record.title).lstrip(".: ")
    return {"record": record, "excerpt": Truncator(excerpt).chars(_EXCERPT_CHARS)}


def _add_section(type: str) -> None:
    @page(f"knowledge/{type}s/" if type else "knowledge/", name=f"{type or 'record'}s")
    def section(request: HttpRequest, actor: Actor) -> HttpResponse:
        return records(request, actor, type)

    add_link(Section.KNOWLEDGE, f"{type.title()}s" if type else "All", f"admin:{type or 'record'}s")


for _type in ["", *RecordType.values]:
    _add_section(_type)
add_link(Section.KNOWLEDGE, "Stale", "admin:stale")
add_link(Section.KNOWLEDGE, "Never recalled", "admin:never_recalled")

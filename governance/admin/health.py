"""The Health page, and the questions that got nothing."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from governance import health, questions
from governance.actors import Actor, Role
from governance.admin import chart
from governance.admin.forms import page_of
from governance.admin_pages import Section, add_link, page, render_page
from governance.models import Record

_ROWS = 6
_QUESTIONS = 10


@page("health/", name="health")
def overview(request: HttpRequest, actor: Actor) -> HttpResponse:
    unread = health.never_recalled(actor)
    unanswered = questions.unanswered(actor)
    acceptance = health.acceptance(actor)
    return render_page(
        request,
        "admin/pages/health.html",
        title="Health",
        queue=health.queue(actor),
        live=health.live_records(actor).count(),
        stale=health.stale_records(actor).count(),
        chart=chart.weekly(health.weeks(actor)),
        questions=_with_rights(actor, unanswered[:_QUESTIONS]),
        question_count=len(unanswered),
        acceptance=acceptance[:_ROWS],
        other_proposers=acceptance[_ROWS:],
        most_recalled=health.most_recalled(actor, _ROWS),
        unread=Record.objects.filter(pk__in=unread.values("pk")[:_ROWS]).defer("content").order_by("change"),
        unread_count=unread.count(),
    )


@page("health/questions/", name="questions")
def all_questions(request: HttpRequest, actor: Actor) -> HttpResponse:
    rows = page_of(request, questions.unanswered(actor))
    return render_page(
        request,
        "admin/pages/questions.html",
        title="Unanswered questions",
        rows=rows,
        questions=_with_rights(actor, list(rows)),
        misses_read=questions.MISSES_READ,
    )


@page("health/questions/<int:id>/dismiss/", name="question_dismiss", role=Role.REVIEWER, methods=["POST"])
def dismiss(request: HttpRequest, actor: Actor, id: int) -> HttpResponse:
    questions.close(actor, id=id)
    messages.success(request, "Dismissed. It returns if an agent asks it again and gets nothing.")
    return redirect("admin:questions")


def _with_rights(actor: Actor, asked: list[questions.Question]) -> list[tuple[questions.Question, bool]]:
    return [(question, actor.may_change(question.project)) for question in asked]


add_link(Section.HEALTH, "Overview", "admin:health")
add_link(Section.HEALTH, "Unanswered questions", "admin:questions")

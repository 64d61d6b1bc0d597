"""Questions that agents asked and got nothing for. One that a person closes returns if it is missed again."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from governance import audit
from governance.actors import Actor
from governance.errors import NotFound
from governance.models import AuditEntry
from governance.transactions import writing

MISSES_READ = 5_000


class Event(StrEnum):
    QUESTION_CLOSED = "question.close"


@dataclass
class Question:
    id: int  # of its latest entry in the audit log
    text: str
    project: str
    tool: str
    last_asked: datetime
    times: int = 0

    @property
    def wants_guidance(self) -> bool:
        return self.tool.startswith("resolve_")


def unanswered(actor: Actor) -> list[Question]:
    """From the latest misses, the most asked first."""
    entries = AuditEntry.objects.visible_to(actor)
    closings = entries.filter(action=Event.QUESTION_CLOSED).order_by("-id")[:MISSES_READ]
    closed = {
        _key(after["question"], project): at
        for after, project, at in reversed(list(closings.values_list("after", "project", "at")))
    }
    questions: dict[tuple[str, str], Question] = {}
    misses = entries.filter(missed=True).order_by("-at")[:MISSES_READ]
    for id, text, project, action, at in misses.values_list("id", "query", "project", "action", "at"):
        key = _key(text, project)
        if key not in closed or at > closed[key]:
            questions.setdefault(
                key, Question(id, text, project, action.removeprefix("read."), at)
            ).times += 1
    return sorted(questions.values(), key=lambda question: -question.times)


def get(actor: Actor, id: int) -> AuditEntry:
    entry = AuditEntry.objects.visible_to(actor).filter(pk=id, missed=True).first()
    if entry is None:
        raise NotFound("This question is no longer in the audit log.")
    return entry


def close(actor: Actor, *, id: int, answer: str = "") -> None:
    """Take a question off the list. `answer` is the record or note that was written for it, if any."""
    with writing():
        miss = get(actor, id)
        actor.require_change(miss.project)
        audit.log(actor, Event.QUESTION_CLOSED, answer, project=miss.project, after={"question": miss.query})


def _key(text: str, project: str) -> tuple[str, str]:
    return " ".join(text.casefold().split()).rstrip("?"), project

"""Narrowing a list of proposals, and reading the queue a stretch at a time."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Self
from urllib.parse import urlencode

from django.db.models import Count, Q
from django.http import HttpRequest
from django.urls import reverse

from governance import screening
from governance.actors import Actor, Role
from governance.models import Proposal, RecordType
from governance.models.proposals import ProposalQuerySet
from guidance.paths import LAYERS

ROWS = 50
TYPES = [*RecordType.values, *LAYERS, "registry"]
# No slug starts with a dash.
PALACE_WIDE = "-"
LISTED = ("title", "type", "operation", "subject", "project", "room", "proposer", "sightings", "created_at")
_SEARCHED = ("title", "content", "room", "subject", "source", "id")
_MOST_WORDS = 20


@dataclass(frozen=True)
class Filters:
    q: str = ""
    project: str = ""
    type: str = ""
    proposer: str = ""

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        names = (field.name for field in fields(cls))
        return cls(*(screening.query(name, request.GET.get(name, "")) for name in names))

    def query(self, **more: Any) -> str:
        return urlencode({name: value for name, value in (asdict(self) | more).items() if value}, doseq=True)

    def inbox_url(self, **more: Any) -> str:
        return f"{reverse('admin:index')}?{self.query(**more)}".removesuffix("?")

    def narrow(self, found: ProposalQuerySet) -> ProposalQuerySet:
        exact = {"project": self.project, "type": self.type, "proposer": self.proposer}
        wanted = {name: value for name, value in exact.items() if value}
        if self.project == PALACE_WIDE:
            wanted["project"] = ""
        for word in self.q.split(maxsplit=_MOST_WORDS):
            found = found.filter(Q(*((f"{name}__icontains", word) for name in _SEARCHED), _connector=Q.OR))
        return found.filter(**wanted)

    def menus(self, found: ProposalQuerySet) -> list[dict[str, Any]]:
        """The choices that occur among these proposals, and the current ones even if they no longer do."""
        pairs = list(found.values_list("proposer", "project").annotate(Count("status")))
        options = {
            "project": sorted({pair[1] or PALACE_WIDE for pair in pairs} | {self.project} - {""}),
            "type": TYPES,
            "proposer": sorted({pair[0] for pair in pairs} | {self.proposer} - {""}),
        }
        return [{"name": name, "chosen": getattr(self, name), "values": options[name]} for name in options]


def waiting_for(actor: Actor) -> ProposalQuerySet:
    """What this person can decide, or for a viewer, read."""
    pending = Proposal.objects.visible_to(actor).pending()
    confined = actor.role >= Role.REVIEWER and actor.projects is not None
    return pending.exclude(project="") if confined else pending


def stretch(queue: ProposalQuerySet, after: Proposal | None = None) -> list[Proposal]:
    """The next rows, oldest first, and one more if there are more."""
    if after:
        queue = queue.filter(created_at__gte=after.created_at).exclude(
            created_at=after.created_at, id__lte=after.id
        )
    return list(queue.only(*LISTED).order_by("created_at", "id")[: ROWS + 1])

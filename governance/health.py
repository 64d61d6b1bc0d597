"""How well the palace is kept: its queue, its agents' acceptance, and what they do and do not get."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Count, Exists, Min, OuterRef, Q
from django.utils import timezone

from governance import finding
from governance.actors import Actor
from governance.models import Authority, Project, Proposal, Record, Status, Usage
from governance.models.records import RecordQuerySet
from governance.scopes import View

WEEKS = 12
LONG_WAIT = timedelta(days=7)


class Queue(NamedTuple):
    pending: int
    overdue: int
    oldest: datetime | None


class Week(NamedTuple):
    start: datetime
    proposed: int
    approved: int
    rejected: int


@dataclass(frozen=True)
class Acceptance:
    proposer: str
    approved: int = 0
    rejected: int = 0
    proposed: int = 0

    @property
    def percent(self) -> int | None:
        decided = self.approved + self.rejected
        return round(100 * self.approved / decided) if decided else None


def queue(actor: Actor) -> Queue:
    overdue = Q(created_at__lt=timezone.now() - LONG_WAIT)
    waiting = Proposal.objects.visible_to(actor).pending()
    return Queue(
        **waiting.aggregate(pending=Count("*"), overdue=Count("pk", filter=overdue), oldest=Min("created_at"))
    )


def weeks(actor: Actor) -> list[Week]:
    """Monday to Sunday, oldest first. Counting index ranges is far quicker than truncating every date."""
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    starts = [today - timedelta(days=today.weekday(), weeks=back) for back in reversed(range(WEEKS))]
    proposals = Proposal.objects.visible_to(actor)

    def week(start: datetime) -> Week:
        end = start + timedelta(weeks=1)
        made = proposals.filter(status__in=Status.values, created_at__gte=start, created_at__lt=end)
        decided = proposals.filter(reviewed_at__gte=start, reviewed_at__lt=end).aggregate(
            approved=Count("pk", filter=Q(status=Status.APPROVED)),
            rejected=Count("pk", filter=Q(status=Status.REJECTED)),
        )
        return Week(start, made.count(), **decided)

    return list(map(week, starts))


def acceptance(actor: Actor) -> list[Acceptance]:
    """The busiest proposer first."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    grouped = Proposal.objects.visible_to(actor).values_list("status", "proposer").annotate(Count("proposer"))
    for status, proposer, count in grouped:
        counts[proposer][status] = count
    busiest = sorted(counts, key=lambda proposer: (-counts[proposer].total(), proposer))
    return [Acceptance(proposer, **counts[proposer]) for proposer in busiest]


def live_records(actor: Actor) -> RecordQuerySet:
    """Naming the projects lets the database answer from an index alone."""
    slugs = Project.objects.visible_to(actor).values_list("slug", flat=True)
    return finding.listing(actor, View(frozenset(slugs))).order_by()


def stale_records(actor: Actor) -> RecordQuerySet:
    return (
        Record.objects.visible_to(actor).filter(authority=Authority.APPROVED, stale=True).order_by("change")
    )


def most_recalled(actor: Actor, limit: int) -> list[tuple[Record, Usage]]:
    live = Record.objects.visible_to(actor).filter(authority=Authority.APPROVED)
    usages = list(Usage.objects.filter(Exists(live.filter(pk=OuterRef("target")))).order_by("-reads")[:limit])
    records = live.only("title", "type").in_bulk([usage.target for usage in usages])
    return [(records[usage.target], usage) for usage in usages if usage.target in records]


def never_recalled(actor: Actor) -> RecordQuerySet:
    """The longest unchanged first."""
    return live_records(actor).filter(~Exists(Usage.objects.filter(target=OuterRef("pk")))).order_by("change")

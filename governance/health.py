"""How well the palace is kept: its queue, its agents' acceptance, and what they do and do not get."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Count, Exists, Min, OuterRef, Q
from django.utils import timezone

from governance.actors import Actor
from governance.models import Authority, Proposal, Record, Status, Usage
from governance.models.records import RecordQuerySet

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
        **waiting.aggregate(pending=Count("*"), overdue=Count("pk", overdue), oldest=Min("created_at"))
    )


def weeks(actor: Actor) -> list[Week]:
    """Monday to Sunday, oldest first. Counting index ranges is far quicker than truncating every date."""
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    starts = [today - timedelta(days=today.weekday(), weeks=back) for back in reversed(range(WEEKS))]
    proposals = Proposal.objects.visible_to(actor)

    def count(column: str, start: datetime, *statuses: str) -> int:
        during = {f"{column}__gte": start, f"{column}__lt": start + timedelta(weeks=1)}
        return proposals.filter(status__in=statuses, **during).count()

    return [
        Week(
            start,
            count("created_at", start, *Status.values),
            count("reviewed_at", start, Status.APPROVED),
            count("reviewed_at", start, Status.REJECTED),
        )
        for start in starts
    ]


def acceptance(actor: Actor) -> list[Acceptance]:
    """The busiest proposer first."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    grouped = Proposal.objects.visible_to(actor).values_list("status", "proposer").annotate(Count("proposer"))
    for status, proposer, count in grouped:
        counts[proposer][status] = count
    busiest = sorted(counts, key=lambda proposer: (-counts[proposer].total(), proposer))
    return [Acceptance(proposer, **counts[proposer]) for proposer in busiest]


def live_records(actor: Actor) -> RecordQuerySet:
    return Record.objects.visible_to(actor).filter(authority=Authority.APPROVED)


def most_recalled(actor: Actor, limit: int) -> list[tuple[Record, Usage]]:
    live = live_records(actor)
    usages = list(Usage.objects.filter(Exists(live.filter(pk=OuterRef("target")))).order_by("-reads")[:limit])
    records = live.only("title", "type").in_bulk([usage.target for usage in usages])
    return [(records[usage.target], usage) for usage in usages if usage.target in records]


def never_recalled(actor: Actor) -> RecordQuerySet:
    """The longest unchanged first."""
    return live_records(actor).filter(~Exists(Usage.objects.filter(target=OuterRef("pk")))).order_by("change")

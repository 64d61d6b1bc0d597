"""This process's index of pending proposals, caught up from the audit log."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from django.db.models import Max

from governance import purging
from governance.audit import Event
from governance.drafts import Draft
from governance.models import AuditEntry, Knowledge, Operation, Proposal, RecordType, Status
from governance.scopes import Shelf
from governance.search.index import Index
from governance.search.text import PASSAGE_CHARS, Text

_QUEUE_EVENTS = (
    Event.PROPOSAL_SUBMITTED,
    Event.PROPOSAL_APPROVED,
    Event.PROPOSAL_REJECTED,
    Event.PROPOSAL_UNDONE,
    purging.Event.PROPOSAL_PURGED,
)
_BATCH = 100


class PendingIndex:
    """Callers take turns."""

    def __init__(self) -> None:
        self.index = Index(_fetch_openings)
        self._last_entry: int | None = None

    def catch_up(self) -> None:
        latest = AuditEntry.objects.aggregate(latest=Max("id", default=0))["latest"]
        # The log grows shorter only when a backup is restored.
        if self._last_entry is None or latest < self._last_entry:
            self.index = Index(_fetch_openings)
            self._reload(Proposal.objects.pending().values_list("id", flat=True))
        elif latest != self._last_entry:
            entries = AuditEntry.objects.filter(id__gt=self._last_entry, action__in=_QUEUE_EVENTS)
            self._reload(set(entries.values_list("target", flat=True)))
        self._last_entry = latest

    def _reload(self, changed: Iterable[str]) -> None:
        ids = list(changed)
        self.index.drop(ids)
        for start in range(0, len(ids), _BATCH):
            batch = Proposal.objects.filter(pk__in=ids[start : start + _BATCH])
            self.index.put(
                (each.id, opening(each).digest, Shelf(each.project, each.room, each.type))
                for each in batch
                # A flag's text is a reason, not knowledge that another proposal could repeat.
                if each.status == Status.PROPOSED and each.operation != Operation.RETIRE
            )


@cache
def pending_index() -> PendingIndex:
    return PendingIndex()


def opening(row: Knowledge) -> Text:
    """A long proposal costs no more than a short one, whose vectors its record will use again."""
    text = Draft.of(row).text if row.type in RecordType.values else Text(row.title, row.content)
    return Text(text.title, text.body[:PASSAGE_CHARS])


def _fetch_openings(ids: Sequence[str]) -> Mapping[str, Text]:
    return {id: opening(proposal) for id, proposal in Proposal.objects.in_bulk(ids).items()}

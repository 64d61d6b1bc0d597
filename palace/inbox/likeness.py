"""Look-alikes as cards: where each differs from the proposal, and what one key may do about it."""

from dataclasses import dataclass
from typing import Any

from django.utils.safestring import SafeString

from governance import look_alikes
from governance.display import diff
from governance.display.matching import shared_start
from governance.drafts import OWN_FIELDS
from governance.models import Knowledge, Operation
from governance.search.text import PASSAGE_CHARS
from palace.inbox.item import Item, own_title, reaches_all_of

PATIENCE_SECONDS = 0.5
EXCERPT_CHARS = 320
_LEAD_CHARS = 60


@dataclass(frozen=True)
class Card:
    row: Knowledge
    title: str  # empty if it only repeats the text
    words: SafeString
    is_cut: bool
    may_change: bool
    is_covered: bool  # the proposal would reach every agent that this one does
    looks_like_duplicate: bool


def cards_for(item: Item) -> dict[str, Any]:
    if not item.is_pending:
        return {}
    found = look_alikes.find_within(item.actor, item.proposal, PATIENCE_SECONDS)
    if found is None:
        return {"comparing": True}
    pending = [_card(item, proposal) for proposal in found.pending]
    return {
        "approved": [_card(item, record, start) for record, start in found.approved],
        "pending": pending,
        "can_succeed": item.can_approve and item.proposal.operation == Operation.CREATE,
        "can_keep": item.can_approve and any(card.may_change for card in pending),
    }


def _card(item: Item, row: Knowledge, start: int = 0) -> Card:
    proposal = item.proposal
    theirs, ours = "…" * bool(start) + _said(row)[start:], _said(proposal)
    is_cut = start > 0 or len(theirs) > EXCERPT_CHARS
    texts = _from_first_difference([theirs, ours]) if is_cut else [theirs, ours[:PASSAGE_CHARS]]
    is_covered = reaches_all_of(proposal, row)
    same_aim = getattr(row, "subject", "") == proposal.subject
    return Card(
        row=row,
        title=own_title(row),
        words=diff.brief(*texts),
        is_cut=is_cut,
        may_change=item.actor.may_change(row.project),
        is_covered=is_covered,
        # One key rejects these, so the reviewer must have all of their text in sight.
        looks_like_duplicate=is_covered and same_aim and not is_cut,
    )


def _said(row: Knowledge) -> str:
    details = (row.details.get(name, "") for name in OWN_FIELDS.get(row.type, ()))
    return "\n\n".join(filter(None, [row.content.rstrip(), *details]))


def _from_first_difference(texts: list[str]) -> list[str]:
    lead = max(shared_start(*texts) - _LEAD_CHARS, 0)
    start = texts[0].rfind(" ", max(lead - _LEAD_CHARS, 0), lead) + 1 or lead
    end = start + EXCERPT_CHARS
    return ["…" * bool(start) + text[start:end] + "…" * (len(text) > end) for text in texts]

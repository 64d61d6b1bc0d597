"""Several decisions at once. Each stands or fails alone, and says which."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from governance import limits, proposals, review, screening
from governance.actors import Actor, Role
from governance.errors import Conflict, Invalid, PalaceError
from governance.handlers import handler_for
from governance.models import Proposal, Status
from governance.transactions import writing

MOST_AT_ONCE = 200
LONGEST_IN_BULK = 50_000


@dataclass(frozen=True)
class Outcome:
    id: str
    proposal: Proposal | None = None  # as it now is; None if the actor cannot see it
    refusal: str = ""

    @property
    def receipt(self) -> str:
        """Names this very decision, so that undoing it can never take back someone's later one."""
        decided_at = self.proposal and self.proposal.reviewed_at
        return f"{self.id}@{decided_at:%Y%m%d%H%M%S%f}" if decided_at and not self.refusal else ""


def plan(actor: Actor, *, ids: Sequence[str], approving: bool) -> list[Outcome]:
    """What `approve_all` or `reject_all` would take, and what it would leave. Decides nothing."""
    if approving:
        return _each(actor, ids, lambda proposal: _require_fit_for_bulk(actor, proposal))
    return _each(actor, ids, lambda proposal: _require_open(actor, proposal))


def approve_all(actor: Actor, *, ids: Sequence[str]) -> list[Outcome]:
    def approve(proposal: Proposal) -> None:
        _require_fit_for_bulk(actor, proposal)
        review.approve(actor, id=proposal.id)

    return _each(actor, ids, approve)


def reject_all(actor: Actor, *, ids: Sequence[str], reason: str = "") -> list[Outcome]:
    screening.text("reason", reason, max_chars=limits.REASON_CHARS)
    return _each(actor, ids, lambda proposal: review.reject(actor, id=proposal.id, reason=reason))


def keep(
    actor: Actor, *, id: str, duplicates: Sequence[str] = (), edit: Mapping[str, Any] | None = None
) -> list[Outcome]:
    """Approve one proposal and reject its duplicates. If it cannot be approved, none is rejected."""
    with writing():
        target = review.approve(actor, id=id, edit=edit)["target_id"]
        kept = proposals.get(actor, id)
        others = [other for other in duplicates if other != kept.id]
        return [Outcome(kept.id, kept), *reject_all(actor, ids=others, reason=f"Duplicate of {target}.")]


def undo_all(actor: Actor, *, receipts: Sequence[str]) -> list[Outcome]:
    """Latest first, since a later approval may build on an earlier one."""

    def undo(proposal: Proposal) -> None:
        with writing():
            now = proposals.get(actor, proposal.id)
            if now.status != Status.PROPOSED and Outcome(now.id, now).receipt not in receipts:
                raise Conflict(
                    f"This was {now.status} again since, by {now.reviewed_by}, so it was not undone."
                )
            review.undo(actor, id=now.id)

    return _each(actor, [receipt.partition("@")[0] for receipt in reversed(receipts)], undo)[::-1]


def _each(actor: Actor, ids: Sequence[str], step: Callable[[Proposal], object]) -> list[Outcome]:
    actor.require(Role.REVIEWER)
    if len(ids) > MOST_AT_ONCE:
        raise Invalid("ids", f"names {len(ids):,} proposals; the limit is {MOST_AT_ONCE} at once.")
    outcomes = []
    for id in dict.fromkeys(screening.identifier("id", id) for id in ids):
        proposal = None
        try:
            proposal = proposals.get(actor, id)
            step(proposal)
            outcomes.append(Outcome(proposal.id, proposals.get(actor, id)))
        except PalaceError as error:
            outcomes.append(Outcome(id, proposal, str(error)))
    return outcomes


def _require_open(actor: Actor, proposal: Proposal) -> None:
    if proposal.status != Status.PROPOSED:
        raise Conflict(f"This was already {proposal.status} by {proposal.reviewed_by}.")
    actor.require_change(proposal.project)


def _require_fit_for_bulk(actor: Actor, proposal: Proposal) -> None:
    _require_open(actor, proposal)
    handler_for(proposal).validate(proposal)
    if handler_for(proposal).preview(proposal).binding:
        raise Conflict("A binding instruction is approved by itself, never in bulk.")
    if len(proposal.content) + len(str(proposal.details)) > LONGEST_IN_BULK:
        raise Conflict(f"Over {LONGEST_IN_BULK:,} characters is too long to read in bulk. Open it by itself.")

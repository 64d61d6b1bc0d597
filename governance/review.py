"""Deciding proposals, and taking a decision back."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.db import connection
from django.utils import timezone

from governance import audit, limits, proposals, record_writes, screening
from governance.actors import Actor, Role
from governance.errors import Conflict, PalaceError
from governance.handlers import handler_for
from governance.models import Authority, Proposal, Status
from governance.results import Result
from governance.transactions import writing


def approve(actor: Actor, *, id: str, reason: str = "", edit: Mapping[str, Any] | None = None) -> Result:
    """Apply a proposal. `edit` holds the reviewer's changes; what was proposed is kept as it was."""
    edit = dict(edit or {})
    _rehearse(actor, id)
    with writing():
        proposal = _claim(actor, id, Status.APPROVED, reason)
        handler = handler_for(proposal)
        handler.validate(proposal)
        handler.apply(actor, proposal, edit)
        proposal.edit = edit
        return _save(actor, proposal, audit.Event.PROPOSAL_APPROVED, was=Status.PROPOSED)


def reject(actor: Actor, *, id: str, reason: str = "") -> Result:
    with writing():
        proposal = _claim(actor, id, Status.REJECTED, reason)
        if proposal.record:
            record_writes.set_authority(actor, proposal.record, Authority.REJECTED)
        return _save(actor, proposal, audit.Event.PROPOSAL_REJECTED, was=Status.PROPOSED)


def undo(actor: Actor, *, id: str) -> Result:
    """Reverse an approval, or reopen a rejection. Either way the proposal returns to the queue."""
    with writing():
        proposal = _reviewable(actor, id)
        was = proposal.status
        if was == Status.PROPOSED:
            raise Conflict(f"{proposal.id} is already back in the queue.")
        if proposal.record and proposal.record.proposals.filter(created_at__gt=proposal.created_at).exists():
            raise Conflict(f"{proposal.record_id} has been reviewed again since, so this cannot be undone.")
        if was == Status.APPROVED:
            handler_for(proposal).undo(actor, proposal)
        elif proposal.record:
            record_writes.set_authority(actor, proposal.record, Authority.PROPOSED)
        proposal.status, proposal.reviewed_at, proposal.edit = Status.PROPOSED, None, {}
        proposal.reviewed_by = proposal.reason = proposal.target_id = ""
        return _save(actor, proposal, audit.Event.PROPOSAL_UNDONE, was=was)


def _rehearse(actor: Actor, id: str) -> None:
    """A preview parses what applying will, and that is remembered, so other writers need not wait for it."""
    if not connection.in_atomic_block and (proposal := _reviewable(actor, id)).status == Status.PROPOSED:
        with suppress(PalaceError):
            handler_for(proposal).preview(proposal)


def _reviewable(actor: Actor, id: str) -> Proposal:
    actor.require(Role.REVIEWER)
    proposal = proposals.get(actor, id)
    actor.require_change(proposal.project)
    return proposal


def _claim(actor: Actor, id: str, status: Status, reason: str) -> Proposal:
    """Writers take turns, so of two reviewers the second finds the proposal decided."""
    proposal = _reviewable(actor, id)
    if proposal.status != Status.PROPOSED:
        because = f" Their reason: {proposal.reason}" if proposal.reason else ""
        raise Conflict(f"{proposal.id} was already {proposal.status} by {proposal.reviewed_by}.{because}")
    proposal.reason = screening.text("reason", reason, max_chars=limits.REASON_CHARS).strip()
    proposal.status, proposal.reviewed_by, proposal.reviewed_at = status, actor.name, timezone.now()
    return proposal


def _save(actor: Actor, proposal: Proposal, event: audit.Event, *, was: str) -> Result:
    proposal.save()
    outcome = proposals.outcome(proposal)
    after = {**outcome, "edit": proposal.edit} if proposal.edit else outcome
    audit.log(actor, event, proposal.id, project=proposal.project, before={"status": was}, after=after)
    return outcome

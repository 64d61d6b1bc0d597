"""Putting a proposal of any kind in the queue, and asking what became of it."""

import secrets
from typing import NamedTuple

from django.db.models import Count, Min

from governance import audit, limits, projects, screening
from governance.actors import Actor
from governance.errors import Invalid, NotFound
from governance.models import Authority, Proposal, Record, Status
from governance.results import Result
from governance.transactions import writing

UNKNOWN_PROPOSAL = "id: no proposal has this id. Proposal ids start with prop_."


class Submission(NamedTuple):
    proposal: Proposal
    duplicate: bool

    def result(self) -> Result:
        return {**outcome(self.proposal), "duplicate": self.duplicate}


def submit(actor: Actor, proposal: Proposal, *, count_sighting: bool = True) -> Submission:
    """Queue an unsaved, checked proposal, unless one with its `dedupe_key` came first."""
    actor.require_proposer()
    with writing():
        if first := next(iter(Proposal.objects.filter(dedupe_key=proposal.dedupe_key)), None):
            if count_sighting:
                _sight(actor, first)
            return Submission(first, duplicate=True)
        if actor.is_agent:
            _require_room_in_queue(actor, proposal.project)
        proposal.id = f"prop_{secrets.token_hex(8)}"
        proposal.proposer = actor.name
        proposal.save(force_insert=True)
        projects.remember(proposal.project)
        audit.log(
            actor,
            audit.Event.PROPOSAL_SUBMITTED,
            proposal.id,
            project=proposal.project,
            after=request(proposal),
        )
    return Submission(proposal, duplicate=False)


def get(actor: Actor, id: str) -> Proposal:
    proposal = Proposal.objects.visible_to(actor).filter(pk=screening.identifier("id", id)).first()
    if proposal is None:
        raise NotFound(UNKNOWN_PROPOSAL)
    return proposal


def proposal_status(actor: Actor, *, id: str) -> Result:
    """Open to any proposer in the project, since a repeat is answered with the first proposer's id."""
    id = screening.identifier("id", id)
    if proposal := Proposal.objects.filter(actor.reach, pk=id).first():
        return outcome(proposal)
    # Repeating a live record is answered with the record's id.
    if Record.objects.visible_to(actor).filter(pk=id, authority=Authority.APPROVED).exists():
        return outcome(Proposal(id=id, status=Status.APPROVED, target_id=id))
    raise NotFound(UNKNOWN_PROPOSAL)


def queue_summary(actor: Actor) -> Result:
    """How many proposals wait, and since when. It holds no proposal's text, so agents may ask."""
    waiting = (
        Proposal.objects.filter(actor.reach).pending().aggregate(count=Count("*"), oldest=Min("created_at"))
    )
    return {"pending": waiting["count"], "oldest": waiting["oldest"] and waiting["oldest"].isoformat()}


def outcome(proposal: Proposal) -> Result:
    """What became of a proposal, without any of its text."""
    return {
        "id": proposal.id,
        "status": str(proposal.status),
        "reason": proposal.reason or None,
        "target_id": proposal.target_id or None,
    }


def request(proposal: Proposal) -> Result:
    """All that a proposal asks for."""
    return {
        "operation": str(proposal.operation),
        "subject": proposal.subject or None,
        "type": proposal.type,
        "title": proposal.title,
        "content": proposal.content,
        "details": dict(sorted(proposal.details.items())),
        "tags": proposal.tags,
        "evidence": proposal.evidence,
        "scope": str(proposal.scope),
        "project": proposal.project or None,
        "room": proposal.room or None,
    }


def _sight(actor: Actor, proposal: Proposal) -> None:
    proposal.sightings += 1
    proposal.save(update_fields=["sightings", "updated_at"])
    audit.log(
        actor,
        audit.Event.PROPOSAL_SIGHTED,
        proposal.id,
        project=proposal.project,
        before={"sightings": proposal.sightings - 1},
        after={"sightings": proposal.sightings},
    )


def _require_room_in_queue(actor: Actor, project: str) -> None:
    if (
        Proposal.objects.pending().filter(proposer=actor.name, project=project).count()
        >= limits.PENDING_PER_AGENT
    ):
        raise Invalid(
            "project",
            f"already has {limits.PENDING_PER_AGENT} of your proposals pending, which is the limit. "
            "Ask a person to review them.",
        )

"""The approved records and pending proposals most like a proposal. They inform, and never decide."""

import threading
from typing import NamedTuple

from governance import background, finding
from governance.actors import Actor, Role
from governance.models import Operation, Project, Proposal, Record
from governance.scopes import View

MOST_APPROVED = 3
MOST_PENDING = 5

_turn = threading.Lock()


class LookAlikes(NamedTuple):
    approved: list[tuple[Record, int]]  # each with the position of the passage that is alike
    pending: list[Proposal]


def find(actor: Actor, proposal: Proposal) -> LookAlikes:
    """Waits for the model, and for whatever has not been embedded yet."""
    # Only comparing pays for importing numpy.
    from governance.pending_index import opening, pending_index

    actor.require(Role.VIEWER)
    if proposal.operation == Operation.RETIRE:
        return LookAlikes([], [])
    text, view = opening(proposal), _shared_with(actor, proposal)
    records = finding.similar(actor, view, text, limit=MOST_APPROVED + 1)
    pending_index().catch_up()
    hits = pending_index().index.similar(text, sees=view, limit=MOST_PENDING + 1)
    found = Proposal.objects.visible_to(actor).in_bulk([hit.key for hit in hits if hit.key != proposal.id])
    return LookAlikes(
        [(record, hit.span[0]) for record, hit in records if record.id != proposal.subject][:MOST_APPROVED],
        [each for hit in hits if (each := found.get(hit.key)) and not each.reviewed_at][:MOST_PENDING],
    )


def find_within(actor: Actor, proposal: Proposal, seconds: float) -> LookAlikes | None:
    """None if they are not ready in time. The work goes on, so a later call finds it done."""

    def in_turn() -> LookAlikes | None:
        if not _turn.acquire(timeout=seconds):
            return None
        try:
            return find(actor, proposal)
        finally:
            _turn.release()

    try:
        return background.start(in_turn).result(seconds)
    except TimeoutError:
        return None


def _shared_with(actor: Actor, proposal: Proposal) -> View:
    """All that some agent would read together with this proposal."""
    if proposal.project:
        return View(frozenset({proposal.project}))
    return View(frozenset(Project.objects.visible_to(actor).values_list("slug", flat=True)))

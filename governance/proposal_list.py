"""The queue as a person reads it outside the admin."""

from governance import proposals, results, screening
from governance.actors import Actor, Role
from governance.drafts import LONG_FIELDS
from governance.models import Proposal, Status
from governance.results import Result
from governance.scopes import project_for

_LISTED_CHARS = 2_000


def list_proposals(
    actor: Actor, *, status: str = "", project: str = "", id: str = "", limit: int = 50, offset: int = 0
) -> Result:
    """Pending, then approved, then rejected, each oldest first. With an id, that proposal whole."""
    actor.require(Role.VIEWER)
    limit, offset = screening.limit(limit), screening.offset(offset)
    if id:
        item = describe(proposals.get(actor, id))
        return results.page_of_one("proposals", item, long_fields=LONG_FIELDS, offset=offset)
    found = Proposal.objects.visible_to(actor)
    if project:
        found = found.filter(project=project_for(actor, project))
    listed: list[Proposal] = []
    total = 0
    # A query for each status, so that each follows the queue's index and none sorts the table.
    for each in [screening.choice("status", status, Status)] if status else Status:
        group, start = found.filter(status=each).order_by("created_at", "id"), max(offset - total, 0)
        total += group.count()
        if total > offset:
            listed += group[start : start + limit - len(listed)]
    items = [results.window(describe(proposal), LONG_FIELDS, 0, _LISTED_CHARS) for proposal in listed]
    return results.page(
        "proposals", items, total=total, offset=offset, message="" if items else "No proposals here."
    )


def describe(proposal: Proposal) -> Result:
    request = proposals.request(proposal)
    details = request.pop("details")
    return {
        **details,
        **proposals.outcome(proposal),
        **request,
        "proposer": proposal.proposer,
        "sightings": proposal.sightings,
        "created_at": proposal.created_at.isoformat(),
        "reviewed_by": proposal.reviewed_by or None,
    }

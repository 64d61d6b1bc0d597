"""What became of each imported item, and what every import service does around its writes."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum

from django.db import transaction

from governance import review, storing
from governance.actors import Actor, Role
from governance.models import Authority, Proposal, Record, Status
from governance.results import Result
from governance.search.text import Text
from governance.transactions import writing


class Outcome(StrEnum):
    APPROVED = "approved"
    QUEUED = "queued"
    ARCHIVED = "archived"
    UNCHANGED = "unchanged"
    SKIPPED = "skipped"
    FAILED = "failed"


WITHDRAWN = "A later import of its file took its place."
_WRITTEN = (Outcome.APPROVED, Outcome.QUEUED, Outcome.ARCHIVED)
_STILL: dict[str, str] = {Status.PROPOSED: "it waits for review", Status.REJECTED: "a reviewer rejected it"}


def item(outcome: Outcome, id: str | None = None, reason: str = "") -> Result:
    return {"outcome": outcome.value, "id": id, "reason": reason or None}


def repeat(id: str | None, status: str) -> Result:
    return item(Outcome.UNCHANGED, id, _STILL.get(status, ""))


def unchanged(earlier: Proposal | Record) -> Result:
    """What people have done with an item since it was imported stands."""
    if isinstance(earlier, Proposal) and earlier.status != Status.APPROVED:
        return repeat(earlier.id, earlier.status)
    record = earlier.record if isinstance(earlier, Proposal) else earlier
    if record is None or record.authority == Authority.APPROVED:
        return item(Outcome.UNCHANGED, (record or earlier).id)
    return item(Outcome.UNCHANGED, record.id, f"it is {record.authority}")


def is_pending(earlier: Proposal | Record) -> bool:
    """Whether it still waits for its first decision. One that a reviewer sent back waits for them."""
    return isinstance(earlier, Proposal) and earlier.status == Status.PROPOSED and earlier.record_id is None


def require_authority(actor: Actor, *, approve: bool) -> None:
    actor.require_proposer()
    if approve:
        actor.require(Role.REVIEWER)


def withdraw(actor: Actor, project: str, source: str, keep: Collection[str] = ()) -> None:
    """Take a file's earlier text out of the queue. Should the file go back to it, it is new again."""
    if not actor.may_change(project):
        return
    for proposal in Proposal.objects.pending().filter(project=project, source=source):
        if proposal.id not in keep:
            review.reject(actor, id=proposal.id, reason=WITHDRAWN)
            Proposal.objects.filter(pk=proposal.pk).update(dedupe_key=None)


def add(actor: Actor, entry: storing.Entry, *, approve: bool, reason: str = "") -> Result:
    result = storing.publish(actor, entry) if approve else storing.propose(actor, entry)
    if result["duplicate"]:
        return repeat(result["id"], result.get("status", ""))
    return item(Outcome.APPROVED if approve else Outcome.QUEUED, result["id"], reason)


@contextmanager
def importing(dry_run: bool) -> Iterator[None]:
    """A dry run does the same work and takes it back, so that it cannot tell a different story."""
    with writing():
        yield
        transaction.set_rollback(dry_run)


def finish(results: Sequence[tuple[Result, Text]], *, dry_run: bool) -> None:
    """Embed what is new, so that the first search does not have to. A dry run's new ids name nothing."""
    new = [(result, text) for result, text in results if result["outcome"] in _WRITTEN]
    texts = [text for result, text in new if result["outcome"] != Outcome.ARCHIVED]
    if dry_run:
        made = {result["id"] for result, _ in new}
        for result, _ in results:
            result["id"] = None if result["id"] in made else result["id"]
    elif texts:
        from governance.search.index import prepare

        prepare(texts)

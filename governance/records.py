"""What a reviewer can do to a record. `version` is the one that they saw; 0 stands for the latest."""

from collections.abc import Mapping
from typing import Any

from governance import limits, proposals, record_writes, screening
from governance.actors import Actor, Role
from governance.drafts import Draft
from governance.errors import Conflict, Invalid, NotFound
from governance.models import Authority, Proposal, Record, Status
from governance.transactions import writing


def get(actor: Actor, id: str, *, field: str = "id") -> Record:
    record = Record.objects.visible_to(actor).filter(pk=screening.identifier(field, id)).first()
    if record is None:
        raise NotFound(f"{field}: no approved record has this id. Find its id with recall or get_route.")
    return record


def get_live(actor: Actor, id: str, *, version: int = 0, field: str = "id") -> Record:
    record = get(actor, id, field=field)
    require_live(record, version=version)
    return record


def require_live(record: Record, *, version: int = 0) -> None:
    if record.authority != Authority.APPROVED:
        raise Conflict(f"This is stale: {record.id} is now {record.authority}.")
    if version and version != record.version:
        raise Conflict(f"This is stale: {record.id} was edited, from version {version} to {record.version}.")


def edit(actor: Actor, *, id: str, changes: Mapping[str, Any], version: int = 0) -> Record:
    actor.require(Role.REVIEWER)
    with writing():
        record = get_live(actor, id, version=version)
        draft = Draft.of(record).revised(actor, changes)
        if draft.type != record.type:
            raise Invalid("type", "is part of a record's id. Supersede the record to change it.")
        record_writes.rewrite(actor, record, draft)
    return record


def restore(actor: Actor, *, id: str, number: int, version: int = 0) -> Record:
    """Bring back an earlier version, as a new one."""
    actor.require(Role.REVIEWER)
    with writing():
        record = get_live(actor, id, version=version)
        earlier = record.versions.filter(number=number).first()
        if earlier is None:
            raise NotFound(f"number: {record.id} has versions 1 to {record.version}.")
        record_writes.rewrite(actor, record, Draft.checked(actor, earlier.fields))
    return record


def retire(actor: Actor, *, id: str, reason: str = "", successor: str = "", version: int = 0) -> Record:
    actor.require(Role.REVIEWER)
    reason = screening.text("reason", reason, max_chars=limits.REASON_CHARS)
    with writing():
        record = get_live(actor, id, version=version)
        heir = get_live(actor, successor, field="successor") if successor else None
        if heir == record:
            raise Invalid("successor", "must be another record.")
        record_writes.set_authority(actor, record, Authority.RETIRED, successor=heir, reason=reason)
    return record


def reinstate(actor: Actor, *, id: str) -> Record:
    actor.require(Role.REVIEWER)
    with writing():
        record = get(actor, id)
        if record.authority != Authority.RETIRED:
            raise Conflict(f"{record.id} is {record.authority}; only a retired record can be reinstated.")
        record_writes.set_authority(actor, record, Authority.APPROVED)
        # The request that retired it no longer holds, so it can be made again.
        Proposal.objects.filter(subject=record.id, status=Status.APPROVED).update(dedupe_key=None)
    return record


def send_back(actor: Actor, *, id: str, version: int = 0) -> Proposal:
    """Take a record away from agents, and put it in the queue to be decided again."""
    actor.require(Role.REVIEWER)
    with writing():
        record = get_live(actor, id, version=version)
        record_writes.set_authority(actor, record, Authority.PROPOSED)
        record_writes.release_text(record)
        Proposal.objects.filter(dedupe_key=record.dedupe_key).update(dedupe_key=None)
        proposal = Proposal(
            **Draft.of(record).columns(),
            dedupe_key=record.dedupe_key,
            record=record,
            source=record.source,
            pins=record.pins,
        )
        return proposals.submit(actor, proposal).proposal

"""Adding knowledge: as a proposal, or directly on a person's authority."""

from dataclasses import dataclass
from typing import Any, Unpack

from governance import evidence, limits, proposals, record_writes, records, review, screening
from governance.actors import Actor, Role
from governance.drafts import OWN_FIELDS, Draft, Fields, dedupe_key
from governance.models import Authority, Operation, Proposal, Record, Scope, Status
from governance.recall import similar_records
from governance.results import Result
from governance.scopes import Place
from governance.transactions import writing

_MESSAGES = {
    (Status.PROPOSED, False): "Queued for review. Agents can recall it once a person approves it.",
    (Status.PROPOSED, True): "Already waiting for review; this counts as one more sighting.",
    (Status.APPROVED, True): "Already approved; nothing was queued.",
    (Status.REJECTED, True): "A reviewer rejected this before. Do not propose it again.",
}


class StoreArguments(Fields, total=False):
    supersedes: str


@dataclass(frozen=True)
class Entry:
    """Checked knowledge on its way in."""

    draft: Draft
    replaces: Record | None
    pins: dict[str, Any]
    source: str = ""
    scope_was_chosen: bool = True


def store(actor: Actor, **given: Unpack[StoreArguments]) -> Result:
    actor.require_proposer()
    entry = check(actor, given)
    result = propose(actor, entry)
    message = _MESSAGES[result["status"], result["duplicate"]]
    return {**result, "similar": similar_records(actor, entry.draft), "message": message}


def store_direct(actor: Actor, **given: Unpack[StoreArguments]) -> Result:
    actor.require(Role.REVIEWER)
    return publish(actor, check(actor, given))


def flag_record(actor: Actor, *, id: str, reason: str) -> Result:
    """Propose that a record be retired."""
    actor.require_proposer()
    reason = screening.required("reason", screening.text("reason", reason, max_chars=limits.REASON_CHARS))
    record = records.get_live(actor, id)
    place = Draft.of(record).place
    proposal = Proposal(type=record.type, title=record.title, content=reason, **place._asdict())
    _aim(proposal, Operation.RETIRE, record)
    return proposals.submit(actor, proposal).result()


def check(actor: Actor, given: StoreArguments, *, source: str = "") -> Entry:
    old = (
        records.get_live(actor, given["supersedes"], field="supersedes") if given.get("supersedes") else None
    )
    scope_was_chosen = bool(given.get("scope") or given.get("room"))
    if old and not scope_was_chosen:
        # A successor in a narrower scope would take the knowledge away from everyone else.
        given = {
            **given,
            "scope": old.scope,
            "project": given.get("project") or old.project,
            "room": old.room,
        }
    draft = Draft.checked(actor, given)
    in_own_project = draft.place.project == actor.project
    pins = evidence.pin(actor.repository if in_own_project else None, draft.evidence)
    return Entry(draft, old, pins, source, scope_was_chosen)


def propose(actor: Actor, entry: Entry) -> Result:
    draft = entry.draft
    proposal = Proposal(**draft.columns(), dedupe_key=draft.key, pins=entry.pins, source=entry.source)
    if entry.replaces:
        _aim(proposal, Operation.SUPERSEDE, entry.replaces)
    with writing():
        if twin := _live_twin(entry) or _inherited_twin(entry):
            if entry.replaces and entry.replaces != twin:
                # The new text is live already, but the old one is too.
                return flag_record(actor, id=entry.replaces.id, reason=f"{twin.id} takes its place.")
            already = Proposal(id=twin.id, status=Status.APPROVED, target_id=twin.id)
            return proposals.Submission(already, duplicate=True).result()
        # Importing a file again is no new sighting.
        return proposals.submit(actor, proposal, count_sighting=not entry.source).result()


def publish(actor: Actor, entry: Entry) -> Result:
    actor.require_change(entry.draft.place.project)
    with writing():
        old = entry.replaces and records.get_live(actor, entry.replaces.id, version=entry.replaces.version)
        twin = _live_twin(entry)
        if twin and old in (None, twin):
            record = twin
        else:
            record = record_writes.supersede(actor, old, lambda: twin or _make_record(actor, entry))
    return {"id": record.id, "authority": Authority.APPROVED.value, "duplicate": twin is not None}


def _make_record(actor: Actor, entry: Entry) -> Record:
    waiting = Proposal.objects.pending().filter(dedupe_key=entry.draft.key).values_list("id", flat=True)
    if id := next(iter(waiting), None):
        # Every field is the person's own: they never saw the rest of what was proposed.
        fields = dict.fromkeys(OWN_FIELDS[entry.draft.type], "") | entry.draft.fields()
        record = Record.objects.get(pk=review.approve(actor, id=id, edit=fields)["target_id"])
        record_writes.update(record, source=entry.source or record.source, pins=record.pins | entry.pins)
        return record
    return record_writes.create(actor, entry.draft, proposer=actor.name, source=entry.source, pins=entry.pins)


def _live_twin(entry: Entry) -> Record | None:
    twin = record_writes.live_twin(entry.draft.key)
    corrects_twin = twin is not None and twin == entry.replaces and Draft.of(twin) != entry.draft
    return None if corrects_twin else twin


def _inherited_twin(entry: Entry) -> Record | None:
    """An agent that stores a recalled palace record again, naming no scope, adds nothing to its project."""
    if entry.scope_was_chosen or entry.replaces or not entry.draft.place.project:
        return None
    return record_writes.live_twin(dedupe_key(entry.draft.type, Place(Scope.PALACE), entry.draft.content))


def _aim(proposal: Proposal, operation: Operation, record: Record) -> None:
    proposal.operation, proposal.subject, proposal.base_version = operation, record.id, record.version
    proposal.dedupe_key = dedupe_key(
        proposal.type,
        Place(proposal.scope, proposal.project, proposal.room),
        proposal.content,
        operation=operation,
        # Once the record is edited, the same request is a new one: the first has gone stale.
        target=f"{record.id}@{record.version}",
    )

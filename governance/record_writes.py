"""The steps that change a record. Services call them inside `writing()`; each checks rights and audits."""

import hashlib
import itertools
from collections.abc import Callable, Mapping
from typing import Any

from django.db import connection

from governance import audit, projects
from governance.actors import Actor
from governance.drafts import Draft
from governance.errors import Conflict
from governance.models import Authority, Proposal, Record, RecordType, RecordVersion
from governance.transactions import next_change

_ID_PREFIXES: dict[str, str] = {
    RecordType.DECISION: "dec",
    RecordType.LEARNING: "lrn",
    RecordType.FRAGMENT: "frg",
    RecordType.POSTMORTEM: "pm",
}
_EVENTS = {
    Authority.APPROVED: audit.Event.RECORD_REINSTATED,
    Authority.PROPOSED: audit.Event.RECORD_SENT_BACK,
    Authority.REJECTED: audit.Event.RECORD_REJECTED,
    Authority.RETIRED: audit.Event.RECORD_RETIRED,
}


def live_twin(key: str) -> Record | None:
    """Plain SQL: each write asks twice, and the ORM would take longer to write the query than to run it."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT id FROM {Record._meta.db_table} WHERE authority = 'approved' AND dedupe_key = %s", [key]
        )
        found = cursor.fetchone()
    return Record.objects.get(pk=found[0]) if found else None


def create(actor: Actor, draft: Draft, *, proposer: str, source: str, pins: Mapping[str, Any]) -> Record:
    actor.require_change(draft.place.project)
    key = draft.key
    _refuse_twin(key)
    record = Record.objects.create(
        **draft.columns(),
        id=_new_id(draft.type, key),
        authority=Authority.APPROVED,
        dedupe_key=key,
        proposer=proposer,
        approved_by=actor.name,
        source=source,
        pins=_cited(pins, draft),
        change=next_change(),
    )
    _keep_version(actor, record, audit.Event.RECORD_CREATED, before=None)
    return record


def rewrite(actor: Actor, record: Record, draft: Draft) -> None:
    actor.require_change(record.project)
    actor.require_change(draft.place.project)
    before = Draft.of(record)
    if draft == before:
        return
    if record.authority == Authority.APPROVED and draft.key != record.dedupe_key:
        _refuse_twin(draft.key)
    if draft.place != before.place:
        release_text(record)
    pins = _cited(record.pins, draft)
    update(record, **draft.columns(), dedupe_key=draft.key, pins=pins, version=record.version + 1)
    _keep_version(actor, record, audit.Event.RECORD_EDITED, before=before.fields())


def set_authority(
    actor: Actor, record: Record, authority: Authority, *, successor: Record | None = None, reason: str = ""
) -> None:
    actor.require_change(record.project)
    if authority == Authority.APPROVED:
        _refuse_twin(record.dedupe_key)
        record.approved_by = actor.name
    if authority == Authority.RETIRED:
        release_text(record)
    before = {"authority": record.authority, "successor": record.successor_id}
    update(record, authority=authority, successor=successor)
    after = {"authority": authority, "successor": record.successor_id, "reason": reason}
    audit.log(actor, _EVENTS[authority], record.id, project=record.project, before=before, after=after)


def supersede(actor: Actor, old: Record | None, make_successor: Callable[[], Record]) -> Record:
    """Swap the old record, if there is one, for the one that `make_successor` makes live."""
    if old is None:
        return make_successor()
    # The successor may keep the old text, and two live records never share one.
    Record.objects.filter(pk=old.pk).update(authority=Authority.RETIRED)
    successor = make_successor()
    set_authority(actor, old, Authority.RETIRED, successor=successor)
    return successor


def release_text(record: Record) -> None:
    """Let the text that made this record be proposed again."""
    Proposal.objects.filter(record=record).update(dedupe_key=None)


def update(record: Record, **columns: Any) -> None:
    """Save the record under a new change number, so that every process's index sees it."""
    for name, value in columns.items():
        setattr(record, name, value)
    record.change = next_change()
    record.save()


def _refuse_twin(key: str) -> None:
    if twin := live_twin(key):
        raise Conflict(f"The same text is already approved in this scope, as {twin.id}.")


def _cited(pins: Mapping[str, Any], draft: Draft) -> dict[str, Any]:
    return {cited: pin for cited, pin in pins.items() if cited in draft.evidence}


def _new_id(record_type: str, key: str) -> str:
    """Derived from the text, so that palaces with the same knowledge break ties in the same order."""
    digests = (hashlib.sha256(f"{key}{attempt}".encode()).hexdigest() for attempt in itertools.count())
    ids = (f"{_ID_PREFIXES[record_type]}_{digest[:12]}" for digest in digests)
    return next(id for id in ids if not Record.objects.filter(pk=id).exists())


def _keep_version(actor: Actor, record: Record, event: audit.Event, before: Mapping[str, Any] | None) -> None:
    fields = Draft.of(record).fields()
    projects.remember(record.project)
    RecordVersion.objects.create(record=record, number=record.version, fields=fields, author=actor.name)
    audit.log(actor, event, record.id, project=record.project, before=before, after=fields)

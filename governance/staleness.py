"""Marks the records whose cited code has changed, and lets a reviewer confirm them.

A record's `pins` map its evidence to a fingerprint. A marked one also holds `stale` (changed or vanished)
and `found`, the fingerprint of what stood there instead. An empty pin was confirmed with nothing there.
"""

from enum import StrEnum
from typing import Any, Literal

import pydantic
from typing_extensions import TypedDict

from governance import audit, limits, record_writes, records, scopes, screening
from governance.actors import Actor, Role
from governance.errors import Invalid
from governance.exporting import page_after
from governance.fingerprints import Fingerprint
from governance.models import Authority, Record
from governance.results import Result
from governance.transactions import writing


class Event(StrEnum):
    PINNED = "record.pin"
    MARKED = "record.mark_stale"
    UNMARKED = "record.unmark_stale"
    CONFIRMED = "record.confirm"


def cited_records(actor: Actor, *, project: str = "", after: str = "") -> Result:
    """A page of the project's live records that have evidence. Palace-wide ones cite no one repository."""
    if not (project := scopes.project_for(actor, project)):
        raise Invalid("project", "is needed, and none is known here. Give its slug.")
    live = Record.objects.visible_to(actor).filter(authority=Authority.APPROVED, project=project)
    fields = ("id", "title", "version", "evidence", "pins")
    return page_after(
        actor,
        "cited_records",
        live.exclude(evidence=[]).only(*fields),
        after,
        lambda record: {name: getattr(record, name) for name in fields},
    )


def mark_record(actor: Actor, *, id: str, version: int, pins: str) -> Result:
    """`pins` is the record's pins as JSON, after a check of the default branch."""
    actor.require(Role.REVIEWER)
    checked = _parse(screening.storable("pins", pins, max_chars=limits.TEXT_BYTES))
    with writing():
        record = records.get_live(actor, id, version=version)
        cited = {entry: checked[entry] for entry in record.evidence if entry in checked}
        is_stale = any("stale" in pin for pin in cited.values())
        event = Event.MARKED if is_stale else Event.UNMARKED if record.stale else Event.PINNED
        _save(actor, record, cited, event)
    return {"id": record.id, "stale": record.stale}


def confirm(actor: Actor, *, id: str, version: int = 0) -> Record:
    """The record is still right: pin it to the code as the last check found it."""
    actor.require(Role.REVIEWER)
    with writing():
        record = records.get_live(actor, id, version=version)
        pins = {entry: (pin["found"] or {}) if "stale" in pin else pin for entry, pin in record.pins.items()}
        _save(actor, record, pins, Event.CONFIRMED)
    return record


def stale_evidence(record: Record) -> dict[str, str]:
    """Each marked piece of evidence, with `changed` or `vanished`."""
    pins = record.pins
    return {entry: pins[entry]["stale"] for entry in record.evidence if "stale" in pins.get(entry, {})}


def _save(actor: Actor, record: Record, pins: dict[str, Any], event: Event) -> None:
    actor.require_change(record.project)
    is_stale = any("stale" in pin for pin in pins.values())
    if (pins, is_stale) == (record.pins, record.stale):
        return
    before = _shown(record)
    record_writes.update(record, pins=pins, stale=is_stale)
    audit.log(actor, event, record.id, project=record.project, before=before, after=_shown(record))


def _shown(record: Record) -> Result:
    digests = {entry: pin.get("digest") for entry, pin in record.pins.items()}
    return {"stale": record.stale, "evidence": stale_evidence(record), "pinned": digests}


class _Mark(TypedDict):
    stale: Literal["changed", "vanished"]
    found: Fingerprint | None


class _MarkedFingerprint(Fingerprint, _Mark):
    pass


@pydantic.with_config(extra="forbid")
class _Nothing(TypedDict):
    pass


def _parse(pins: str) -> dict[str, Any]:
    shape = pydantic.TypeAdapter(dict[str, _MarkedFingerprint | Fingerprint | _Mark | _Nothing])
    try:
        return shape.validate_json(pins, strict=True)
    except pydantic.ValidationError:
        raise Invalid("pins", "must be the JSON that `palace verify` sends.") from None

"""The one step that changes a note: a new revision, audited. Call it inside `writing()`."""

import uuid
from enum import StrEnum
from typing import Any

from governance import audit, projects
from governance.actors import Actor
from governance.secret_scan import redact
from guidance.files import Version
from guidance.models import Note, Revision, Source, Vault
from guidance.paths import NotePath


class Event(StrEnum):
    NOTE_CREATED = "note.create"
    NOTE_EDITED = "note.edit"
    NOTE_DELETED = "note.delete"
    NOTE_REVIEWED = "note.review"
    AUTO_APPLY_SET = "project.auto_apply"
    VAULT_BOUND = "vault.bind"


def note_at(where: NotePath) -> Note:
    """The note's row, unsaved if there has never been a note there."""
    return next(iter(Note.objects.filter(path=where.path)), None) or Note(path=where.path, **where._asdict())


def add_revision(actor: Actor, note: Note, version: Version, source: Source, **columns: Any) -> None:
    before = _audited(note)
    note.text, note.hash, note.number = version.text or "", version.hash, note.number + 1
    note.save()
    Revision.objects.create(
        note=note,
        number=note.number,
        text=note.text,
        hash=note.hash,
        source=source,
        author=actor.name,
        **columns,
    )
    event = Event.NOTE_DELETED if not note.exists else Event.NOTE_EDITED if before else Event.NOTE_CREATED
    audit.log(actor, event, note.path, project=note.project, before=before, after=_audited(note))
    if note.number == 1:
        projects.remember(note.project)


def announce() -> None:
    """Make every process reload. Unlike a counter, a stamp does not recur after a rollback or a restore."""
    stamp = uuid.uuid4().hex
    if not Vault.objects.update(stamp=stamp):
        Vault.objects.create(stamp=stamp)


def _audited(note: Note) -> dict[str, Any] | None:
    # Nobody screens what a person saves in the vault.
    return {"revision": note.number, "text": redact(note.text)} if note.exists else None

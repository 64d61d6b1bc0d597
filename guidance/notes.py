"""What a person does to a note directly: save, delete, revert, and review what went live unreviewed."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.utils import timezone

from governance import audit, limits, screening
from governance.actors import Actor, Role
from governance.errors import Conflict, Invalid, NotFound
from governance.scopes import slug
from governance.transactions import writing
from guidance import binding, history, markdown, paths, reader, registry, sync
from guidance.files import Version
from guidance.history import Event
from guidance.models import AutoApply, Note, Revision, Source
from guidance.paths import NotePath
from guidance.problems import Problem

UNKNOWN_NOTE = "path: there is no note at this path. list_guidance gives the paths."


def locate(actor: Actor, path: str) -> NotePath:
    where = paths.parse(screening.storable("path", path, max_chars=limits.EVIDENCE_CHARS))
    if not actor.reaches(where.project):
        raise NotFound(UNKNOWN_NOTE)
    return where


def get(actor: Actor, *, path: str) -> Note:
    """For a person: the note as its file now has it, even a deleted one."""
    actor.require(Role.VIEWER)
    where = locate(actor, path)
    sync_note(where)
    note = history.note_at(where)
    if not note.number:
        raise NotFound(UNKNOWN_NOTE)
    return note


def save(actor: Actor, *, path: str, text: str, revision: str) -> Note:
    """`revision` is the one that the person started from: empty for a new note."""
    with writing():
        note = _as_seen(actor, path, revision)
        text = screening.text("text", text).removeprefix(reader.BOM)
        if note.type == "registry":
            try:
                registry.read(note.where, text)
            except registry.BrokenRegistry as error:
                raise Invalid("text", str(error)) from error
        # A browser sends CRLF whatever the file had.
        text = markdown.with_line_ends(text, markdown.line_end(note.text))
        change(actor, note, reader.BOM * note.text.startswith(reader.BOM) + text, Source.PERSON)
    return note


def delete(actor: Actor, *, path: str, revision: str) -> Note:
    with writing():
        note = _as_seen(actor, path, revision)
        change(actor, note, None, Source.PERSON)
    return note


def revert(actor: Actor, *, path: str, number: int, revision: str) -> Note:
    """Add a revision with the text of revision `number`. What it takes back needs no further review."""
    with writing():
        note = _as_seen(actor, path, revision)
        if not note.number or not 0 <= number <= note.number:
            raise NotFound("number: the note has no such revision.")
        mark_reviewed(actor, ids=note.revisions.filter(number__gt=number).values_list("id", flat=True))
        change(actor, note, note.text_at(number), Source.PERSON)
    return note


def mark_reviewed(actor: Actor, *, ids: Iterable[int]) -> int:
    """Take revisions off the list of those that await review, and count them."""
    actor.require(Role.REVIEWER)
    with writing():
        waiting = (
            Revision.objects.visible_to(actor).awaiting_review().select_related("note").in_bulk(list(ids))
        )
        for revision in waiting.values():
            note = revision.note
            actor.require_change(note.project)
            revision.reviewed_by, revision.reviewed_at = actor.name, timezone.now()
            revision.save(update_fields=["reviewed_by", "reviewed_at"])
            audit.log(
                actor,
                Event.NOTE_REVIEWED,
                note.path,
                project=note.project,
                after={"revision": revision.number},
            )
    return len(waiting)


def auto_applies(project: str) -> bool:
    return AutoApply.objects.filter(project=project).exists()


def set_auto_apply(actor: Actor, *, project: str, enabled: bool) -> None:
    project = slug(project)
    actor.require(Role.ADMIN)
    actor.require_change(project)
    with writing():
        if enabled == auto_applies(project):
            return
        if enabled:
            AutoApply.objects.create(project=project)
        else:
            AutoApply.objects.filter(project=project).delete()
        before, after = {"enabled": not enabled}, {"enabled": enabled}
        audit.log(actor, Event.AUTO_APPLY_SET, project, project=project, before=before, after=after)


def for_editing(where: NotePath) -> Note:
    """The note with its file's edits taken in. A file that cannot be read must not be written over."""
    with writing():
        if problems := sync_note(where):
            raise Conflict(str(problems[0]))
        return history.note_at(where)


def change(actor: Actor, note: Note, text: str | None, source: Source, **columns: Any) -> None:
    """Give a note from `for_editing` this text, or delete it. Its file follows once the change commits."""
    actor.require_change(note.project)
    screening.within_size("content", text or "")
    version = Version.of(text)
    if version.hash != note.hash:
        history.add_revision(actor, note, version, source, **columns)
        history.announce()
        # If this fails, the change is still made and served, and the next read writes the file.
        transaction.on_commit(lambda: sync_note(note.where), robust=True)


def sync_note(where: NotePath) -> list[Problem]:
    folder = binding.current().folder
    return sync.sync(folder, [where]) if folder and not sync.is_in_step(folder, where) else []


def _as_seen(actor: Actor, path: str, revision: str) -> Note:
    actor.require(Role.REVIEWER)
    where = locate(actor, path)
    actor.require_change(where.project)
    note = for_editing(where)
    if note.revision != revision:
        author = (
            note.revisions.order_by("number").values_list("author", flat=True).last() if note.number else ""
        )
        raise Conflict(
            f"{note.path} was changed by {author or 'someone'} since you opened it. Nothing was saved."
        )
    return note

"""Reverses one revision of a note, and keeps what was written after it."""

from itertools import takewhile

from governance.actors import Actor, Role
from governance.errors import Conflict, NotFound
from governance.transactions import writing
from guidance import notes
from guidance.models import Note, Revision, Source


def take_back(actor: Actor, *, id: int) -> Note:
    actor.require(Role.REVIEWER)
    with writing():
        revision = Revision.objects.visible_to(actor).select_related("note").filter(pk=id).first()
        if revision is None:
            raise NotFound("id: there is no such revision.")
        actor.require_change(revision.note.project)
        if revision.reviewed_at:
            raise Conflict(f"{revision.reviewed_by} has already dealt with this change.")
        note = notes.for_editing(revision.note.where)
        before = note.text_at(revision.number - 1)
        if (note.exists, note.text) != (revision.exists, revision.text):
            before = _without_change(note.text, before or "", revision.text)
        notes.mark_reviewed(actor, ids=[revision.id])
        notes.change(actor, note, before, Source.PERSON)
    return note


def _without_change(text: str, before: str, after: str) -> str:
    """The lines that the change wrote must stand in the text as it left them, and only once."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    same = _alike_at_start(old, new)
    old, new = old[same:], new[same:]
    same = _alike_at_start(old[::-1], new[::-1])
    removed, written = "".join(old[: len(old) - same]), "".join(new[: len(new) - same])
    if written.strip() and text.count(written) == 1:
        head, _, tail = text.partition(written)
        if not head or head.endswith("\n"):
            return head + removed + tail
    raise Conflict("Those lines have been edited since, so nothing was changed. Edit the note instead.")


def _alike_at_start(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new)))

"""Keeps notes and their files in step.

A file that holds one of the revisions since it was last seen has nothing new in it, and is brought up to
date. Any other file is a person's edit and becomes the latest revision. A crash at any point leaves one of
those two states, so the next sync finishes the job.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from django.db import connection, transaction

from governance.actors import Actor, Role
from governance.transactions import writing
from guidance import history
from guidance.files import ABSENT, Folder, Unreadable, Version
from guidance.models import Note, Source
from guidance.paths import NotePath
from guidance.problems import Problem


def sync(folder: Folder, wheres: Iterable[NotePath], source: Source = Source.VAULT_FILE) -> list[Problem]:
    # A file written for a change that is then rolled back would pass for a person's edit.
    all_committed = not connection.in_atomic_block
    problems, changed = [], False
    with writing():
        for where in wheres:
            note = history.note_at(where)
            was = note.number, note.synced
            try:
                held = _take_in(folder, note, source)
                if all_committed and held.hash != note.hash:
                    folder.write(where, note.text if note.exists else None, expected=held.hash)
                    _take_in(folder, note, source)
            except Unreadable as error:
                problems.append(error.at(where, earlier=note.exists))
            except OSError as error:
                problems.append(_not_written(where, error))
            changed |= was != (note.number, note.synced)
        if changed:
            history.announce()
    return problems


def is_in_step(folder: Folder, where: NotePath) -> bool:
    """A look that waits for no writer."""
    note = history.note_at(where)
    with suppress(Unreadable):
        return note.synced == note.number and folder.read(folder.file(where)).hash == note.hash
    return False


def _take_in(folder: Folder, note: Note, source: Source) -> Version:
    """Record whatever is new in the note's file, and return what the file holds."""
    _rescue_displaced(folder, note)
    held = folder.read(folder.file(note.where))
    known = {} if note.synced else {ABSENT.hash: 0}
    if note.number:
        known |= (
            note.revisions.filter(number__gte=note.synced).order_by("number").values_list("hash", "number")
        )
    if held.hash not in known:
        conflict, note.synced = note.synced != note.number, note.number + 1
        _add(note, held, source, conflict=conflict)
    elif note.synced != known[held.hash]:
        note.synced = known[held.hash]
        note.save(update_fields=["synced"])
    return held


def _rescue_displaced(folder: Folder, note: Note) -> None:
    """An editor's save that lands in the instant of a write is set aside, not overwritten. It wins too."""
    for file in folder.displaced(note.where.folder).get(note.where, ()):
        with suppress(Unreadable):
            version = folder.read(file)
            if version != ABSENT and not (note.number and note.revisions.filter(hash=version.hash).exists()):
                _add(note, version, Source.VAULT_FILE, conflict=True)
            transaction.on_commit(partial(_discard, file))


def _add(note: Note, version: Version, source: Source, *, conflict: bool) -> None:
    """Whoever can write the vault has a person's authority, and no name."""
    writer = Actor(name=source.value, role=Role.REVIEWER, interface=source.value)
    history.add_revision(writer, note, version, source, conflict=conflict)


def _not_written(where: NotePath, error: OSError) -> Problem:
    cause = str(error.strerror).lower()
    problem = f"the latest text is served, but could not be written to its file ({cause})"
    return Problem(where.path, problem, "Let Palace's account write to the vault; the next read tries again.")


def _discard(file: Path) -> None:
    with suppress(OSError):
        file.unlink()

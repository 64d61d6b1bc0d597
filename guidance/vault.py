"""The vault as a whole: binding the database to a folder, and bringing every note in step."""

import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from django.conf import settings
from django.db.models import F

from governance import audit
from governance.actors import Actor
from governance.transactions import writing
from guidance import binding, history, sync
from guidance.files import Folder, Unreadable
from guidance.library import Library
from guidance.models import Note, Source, Vault
from guidance.paths import FOLDERS, NotePath
from guidance.problems import Problem


def bind(actor: Actor, *, root: Path | None = None) -> list[Problem]:
    """Make a folder of this host the vault. Missing notes are written to it, and its own files win."""
    actor.require_admin()
    folder = Folder(root or settings.PALACE_VAULT)
    sync_all(actor)
    source = Source.BINDING
    with writing():
        Note.objects.update(synced=0)
        if _notes_in(folder):
            # Starter notes that nobody has touched give way to a vault in use, as if deleted or edited there.
            Note.objects.filter(number=1, revisions__source=Source.STARTER).update(synced=F("number"))
        elif not Note.objects.exists():
            source = Source.STARTER
        # Without the folder, Palace still serves knowledge, and every read names the problem.
        with suppress(OSError):
            _prepare(folder, starter=source == Source.STARTER)
        before = Vault.objects.values("folder").first()
        history.announce()
        Vault.objects.update(**binding.claim(folder.root))
        audit.log(
            actor, history.Event.VAULT_BOUND, "vault", before=before, after={"folder": str(folder.root)}
        )
    if not folder.exists():
        return [binding.MISSING]
    return sync.sync(
        folder, sorted({*_notes_in(folder), *(note.where for note in Note.objects.all())}), source
    )


def sync_all(actor: Actor) -> list[Problem]:
    """Take in and write out every note within the actor's reach. Cheap when nothing has changed."""
    problems: dict[Problem, None] = {}
    for project in ["", *projects(actor)]:
        library = Library(replace(actor, project=project))
        library.catch_up(list(FOLDERS.values()), projects=[project])
        problems.update(dict.fromkeys(library.problems))
    return list(problems)


def projects(actor: Actor) -> list[str]:
    """Those within reach that have notes or files."""
    found = set(Note.objects.exclude(project="").values_list("project", flat=True).distinct())
    if folder := binding.current().folder:
        with suppress(Unreadable):
            found.update(folder.projects())
    return sorted(filter(actor.reaches, found))


def _notes_in(folder: Folder) -> list[NotePath]:
    found: list[NotePath] = []
    with suppress(Unreadable):
        for project in ["", *folder.projects()]:
            for type in FOLDERS.values():
                found += folder.notes_in(NotePath(type, "", project).folder)
    return found


def _prepare(folder: Folder, *, starter: bool) -> None:
    for file in settings.STARTER_VAULT.rglob("*.md") if starter else ():
        copy = folder.root / file.relative_to(settings.STARTER_VAULT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if not copy.exists():
            shutil.copyfile(file, copy)
    if not folder.exists():
        (folder.root / "actions").mkdir(parents=True)

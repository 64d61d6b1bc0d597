"""The vault as a whole: binding the database to a folder, and bringing every note in step."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from django.conf import settings
from django.db.models import F

from governance import audit
from governance.actors import Actor
from governance.transactions import writing
from guidance import binding, history, paths, sync
from guidance.files import Folder, Unreadable
from guidance.library import Library
from guidance.models import Note, Revision, Source, Vault
from guidance.paths import FOLDERS, NotePath
from guidance.problems import Problem


def bind(actor: Actor, *, root: Path | None = None) -> list[Problem]:
    """Make a folder of this host the vault. Missing notes are written to it, and its own files win.

    On either side, an untouched starter gives way to what people wrote.
    """
    actor.require_admin()
    folder = Folder(root or settings.PALACE_VAULT)
    sync_all(actor)
    with writing():
        is_new = not Note.objects.exists()
        # A first run that was killed leaves a part of the starter, which is no vault in use.
        in_use = any(not is_new or not _begins_starter(folder, where.path) for where in _notes_in(folder))
        only_starters = not Revision.objects.exclude(source=Source.STARTER).exists()
        # A note that counts as synced follows its file, even into deletion.
        Note.objects.update(synced=F("number") if in_use and only_starters else 0)
        source = Source.STARTER if is_new and not in_use else Source.BINDING
        # Without the folder, Palace still serves knowledge, and every read names the problem.
        with suppress(OSError):
            if source == Source.STARTER:
                _lay_starter(folder)
            elif not only_starters:
                _clear_starter(folder)
            if not folder.exists():
                (folder.root / "actions").mkdir(parents=True)
        before = Vault.objects.values("folder").first()
        history.announce()
        Vault.objects.update(**binding.claim(folder.root))
        audit.log(
            actor, history.Event.VAULT_BOUND, "vault", before=before, after={"folder": str(folder.root)}
        )
    if not folder.exists():
        return [binding.MISSING]
    known = [note.where for note in Note.objects.defer("text")]
    return sync.sync(folder, sorted({*_notes_in(folder), *known}), source)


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


def _starter() -> dict[str, bytes]:
    files = settings.STARTER_VAULT.rglob("*.md")
    return {file.relative_to(settings.STARTER_VAULT).as_posix(): file.read_bytes() for file in files}


def _lay_starter(folder: Folder) -> None:
    for path, content in _starter().items():
        file = folder.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists() or _begins_starter(folder, path):
            file.write_bytes(content)


def _begins_starter(folder: Folder, path: str) -> bool:
    with suppress(Unreadable, KeyError):
        held = folder.read(folder.root / path).text
        return held is not None and _starter()[path].startswith(held.encode())
    return False


def _clear_starter(folder: Folder) -> None:
    for path, content in _starter().items():
        file = folder.root / path
        untouched = paths.locate(path) and file.is_file() and file.read_bytes() == content
        if untouched and not Note.objects.filter(path=path, text=content.decode()).exists():
            file.unlink()

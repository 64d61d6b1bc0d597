"""Taking a backup."""

from enum import StrEnum
from pathlib import Path

from django.conf import settings

from governance import audit
from governance.actors import Actor
from governance.errors import Invalid
from governance.results import Result
from governance.transactions import writing
from guidance import binding
from guidance.vault import sync_all
from palace.backups import archive, tables


class Event(StrEnum):
    BACKED_UP = "backup.create"
    RESTORED = "backup.restore"


def back_up(actor: Actor, file: Path) -> Result:
    actor.require_admin()
    file, bound = file.resolve(), binding.current()
    vault = bound.folder.root if bound.folder else None
    _check_destination(file, vault)
    sync_all(actor)
    skipped = write(file, vault=vault)
    if bound.problem:
        skipped.append(f"the vault's files, though every note is in the database. {bound.problem}")
    with writing():
        audit.log(actor, Event.BACKED_UP, str(file))
    return {"file": str(file), "bytes": file.stat().st_size, "skipped": skipped}


def write(file: Path, *, vault: Path | None) -> list[str]:
    """Returns the vault's files that were skipped."""
    with tables.scratch_folder() as scratch, archive.writing(file) as zip:
        tables.snapshot(scratch / archive.DATABASE)
        zip.write(scratch / archive.DATABASE, archive.DATABASE)
        return archive.add_vault(zip, vault, but=[settings.PALACE_HOME]) if vault else []


def _check_destination(file: Path, vault: Path | None) -> None:
    if not file.parent.is_dir():
        raise Invalid("FILE", f"the folder {file.parent} does not exist.")
    if vault and file.is_relative_to(vault):
        raise Invalid("FILE", "is inside the vault, so the backup would hold itself. Choose another folder.")
    if file.exists() and not (file.is_file() and (not file.stat().st_size or archive.is_backup(file))):
        raise Invalid("FILE", f"{file} exists and is not a Palace backup. Choose another name.")

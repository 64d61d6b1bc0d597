"""Rebuilding a palace from a backup."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Q

from governance import audit
from governance.actors import Actor
from governance.errors import Conflict, Unavailable
from governance.models import Proposal, Record, State
from governance.results import Result
from governance.transactions import writing
from guidance import binding, history, vault
from guidance.models import Note, Source, Vault
from palace.backups import archive, tables
from palace.backups.saving import Event

# What a palace may hold and still be empty: the first run's rows, and the traces of looking around.
# Any row of a model that is not named here is somebody's work.
_ALL = Q(pk__isnull=False)
_DISPOSABLE = {
    **dict.fromkeys(tables.LEFT_OUT, _ALL),
    **dict.fromkeys(["admin.LogEntry", "axes.AccessAttempt", "contenttypes.ContentType"], _ALL),
    **dict.fromkeys(["auth.Permission", "auth.Group_permissions", "guidance.Vault", "guidance.Note"], _ALL),
    **dict.fromkeys(
        ["governance.State", "governance.Project", "governance.AuditEntry", "governance.Usage"], _ALL
    ),
    "auth.Group": Q(name__in=["Admin", "Reviewer", "Viewer"]),
    "auth.User": Q(state__isnull=False),
    "guidance.Revision": Q(source__in=[Source.STARTER, Source.BINDING]),
}


def restore(actor: Actor, file: Path) -> Result:
    actor.require_admin()
    bound = binding.current().folder
    folder = bound.root if bound else settings.PALACE_VAULT
    vault.sync_all(actor)
    _require_empty()
    with archive.reading(file) as zip:
        _restore_database(actor, zip, file)
        kept = _restore_vault(actor, zip, folder)
    return {
        "records": Record.objects.count(),
        "proposals": Proposal.objects.count(),
        "notes": Note.objects.live().count(),
        "vault": str(folder),
        "kept": kept,
    }


def _restore_database(actor: Actor, zip: zipfile.ZipFile, file: Path) -> None:
    with (
        tables.scratch_folder() as scratch,
        tables.opened(Path(zip.extract(archive.DATABASE, scratch))) as source,
        _only_writer(),
    ):
        _require_empty()
        tables.copy(source, connection)
        # Until its files are in place, no running server may take the vault's old ones for edits.
        Vault.objects.update(host="")
        history.announce()
        audit.log(actor, Event.RESTORED, str(file.resolve()))


@contextmanager
def _only_writer() -> Iterator[None]:
    """Other writers must wait for the table: the row that they usually wait for is about to be replaced."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(f"LOCK TABLE {State._meta.db_table} IN EXCLUSIVE MODE")
        with writing():
            yield


def _require_empty() -> None:
    held = [
        str(model._meta.verbose_name_plural)
        for model in tables.all_models()
        if model._base_manager.exclude(_DISPOSABLE.get(model._meta.label, Q())).exists()
    ]
    if held:
        raise Conflict(
            f"This palace is not empty: it holds {', '.join(held)}. Nothing was changed. "
            "Restore into a new PALACE_HOME and, on PostgreSQL, a new database."
        )


def _restore_vault(actor: Actor, zip: zipfile.ZipFile, folder: Path) -> list[str]:
    try:
        _clear_starter(folder)
        folder.mkdir(parents=True, exist_ok=True)
        return archive.unpack_vault(zip, folder)
    except OSError as error:
        raise Unavailable(
            f"The database is restored, with every note, but the vault's files are not: {error}. "
            f"Mend that, unzip the backup's vault/ into {folder}, and run `palace vault bind`."
        ) from error
    finally:
        vault.bind(actor, root=folder)


def _clear_starter(folder: Path) -> None:
    for starter in settings.STARTER_VAULT.rglob("*.md"):
        file = folder / starter.relative_to(settings.STARTER_VAULT)
        if file.is_file() and file.read_bytes() == starter.read_bytes():
            file.unlink()

"""Which folder is this database's vault. Only the host that bound it reads and writes the files."""

import uuid
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db import connection

from guidance.files import Folder
from guidance.problems import Problem

MISSING = Problem(
    "vault",
    "its folder is missing or empty, so notes are served from the database and no file is read",
    "Put the folder back, or run `palace vault bind` to write it anew.",
)
ANOTHER_FOLDER = Problem(
    "vault",
    "PALACE_VAULT is not the folder that the database is bound to, so no file is read",
    "Set it back, or run `palace vault bind` to move to that folder.",
)
ANOTHER_HOST = Problem(
    "vault",
    "it is bound to another host, so this one serves notes from the database and reads no file",
    "That is right for a team's second host. To move the vault here, run `palace vault bind`.",
)
UNBOUND = Problem(
    "vault",
    "this database came from another data folder, so no file is read",
    "Run `palace vault bind`.",
)


class Binding(NamedTuple):
    stamp: str
    bound_to: str
    folder: Folder | None
    problem: Problem | None = None


def current() -> Binding:
    # Every read starts here, and the ORM would take longer than the rest of the read.
    with connection.cursor() as cursor:
        cursor.execute("SELECT stamp, host, folder FROM guidance_vault")
        stamp, host, bound_to = cursor.fetchone() or ("", "", "")
    if not host or host != _host_id():
        # Hosts do not share a SQLite file.
        return Binding(stamp, bound_to, None, UNBOUND if connection.vendor == "sqlite" else ANOTHER_HOST)
    folder = _folder(settings.PALACE_HOME, bound_to, settings.PALACE_VAULT)
    if folder is None:
        return Binding(stamp, bound_to, None, ANOTHER_FOLDER)
    if not folder.exists():
        return Binding(stamp, str(folder.root), None, MISSING)
    return Binding(stamp, str(folder.root), folder)


def claim(root: Path) -> dict[str, str]:
    """The columns that bind the database to this folder of this host."""
    if not _host_id():
        _host_file().write_text(uuid.uuid4().hex, encoding="utf-8")
    home = Path(settings.PALACE_HOME).resolve()
    # A data folder that holds both the database and the vault can be moved or copied whole.
    portable = connection.vendor == "sqlite" and root.is_relative_to(home)
    return {"host": _host_id(), "folder": str(root.relative_to(home) if portable else root)}


@lru_cache(maxsize=8)
def _folder(home: Path, bound_to: str, configured: Path) -> Folder | None:
    """An editor often starts Palace without the shell's PALACE_VAULT, so only another value counts."""
    folder = Folder(Path(home, bound_to))
    return folder if Path(configured).resolve() in (folder.root, Path(home, "vault").resolve()) else None


def _host_file() -> Path:
    return Path(settings.PALACE_HOME, "host-id")


def _host_id() -> str:
    try:
        return _host_file().read_text(encoding="utf-8")
    except FileNotFoundError:
        return ""

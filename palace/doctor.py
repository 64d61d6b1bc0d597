"""Checks each part of an installation, and says how to mend it. No finding holds a proposal's text."""

import shutil
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from django.conf import settings
from django.db import Error, connection

from governance.actors import Actor
from governance.errors import PalaceError
from governance.search import engine
from guidance import binding, checks
from palace import indexing, schema
from palace.access import Access
from palace.clients import checking, connecting
from palace.clients.config_file import BadConfig
from palace.clients.entries import CLIENTS

_LITTLE_SPACE = 100 * 10**6
_RESTORE = (
    "Stop Palace, move the data folder aside, and run `palace restore` with your latest backup. "
    "The vault's files in the old folder are still good."
)
_REINDEX = "Run `palace doctor --reindex`."


class Finding(NamedTuple):
    check: str
    status: Literal["ok", "warning", "problem"]
    message: str
    fix: str = ""


def examine_local(open_palace: Callable[[], Actor]) -> Iterator[Finding]:
    yield _disk()
    try:
        actor = open_palace()
        database = _database()
    except (Error, OSError, PalaceError) as error:
        database = _unusable(error)
    yield database
    yield _model()
    if database.status == "problem":
        for check in ("index", "vault"):
            yield Finding(check, "warning", "It was not checked.", "Mend the database first.")
    else:
        yield from _guarded("index", _index, actor)
        yield from _guarded("vault", _vault, actor)
    yield from _clients()


def examine_team(open_access: Callable[[], Access]) -> Iterator[Finding]:
    try:
        open_access().call("queue_summary", {})
    except PalaceError as error:
        yield Finding("server", "problem", str(error), "Check PALACE_URL and PALACE_TOKEN.")
    else:
        message = f"{settings.PALACE_URL} accepts the token. Its data is checked by `palace doctor` there."
        yield Finding("server", "ok", message)
    yield from _clients()


def _guarded(check: str, examine: Callable[[Actor], Iterator[Finding]], actor: Actor) -> Iterator[Finding]:
    try:
        yield from examine(actor)
    except (Error, OSError) as error:
        yield _unusable(error)._replace(check=check)


def _disk() -> Finding:
    folder = next(path for path in [settings.PALACE_HOME, *settings.PALACE_HOME.parents] if path.exists())
    free = shutil.disk_usage(folder).free
    message = f"{free // 10**6:,} MB is free for {settings.PALACE_HOME}."
    if free < _LITTLE_SPACE:
        return Finding("disk", "warning", message, "Make room: on a full disk, every write is refused.")
    return Finding("disk", "ok", message)


def _database() -> Finding:
    name = connection.settings_dict["NAME"]
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA integrity_check(1)")
            damage = cursor.fetchone()[0]
            if damage != "ok":
                return Finding("database", "problem", f"{name} is damaged: {_one_line(damage)}", _RESTORE)
        # A write that changes nothing still needs the lock and the right to write.
        cursor.execute("UPDATE governance_state SET owner_id = owner_id")
    return Finding("database", "ok", f"{connection.display_name} {name} is up to date and can be written.")


def _unusable(error: Exception) -> Finding:
    message = _one_line(error)
    if isinstance(error, schema.TooNew):
        fix = "Or restore the backup from before the upgrade into a new PALACE_HOME."
    elif isinstance(error, PalaceError):
        fix = ""
    elif "malformed" in message or "not a database" in message:
        fix = _RESTORE
    elif "locked" in message:
        fix = "Another process is holding the database. Wait for it, or stop it."
    elif isinstance(error, Error) and connection.vendor == "postgresql":
        fix = "Check that PostgreSQL is running, and that PALACE_DATABASE_URL is right."
    else:
        fix = f"Check that {settings.PALACE_HOME} is a folder that you can write, on a disk with room."
    return Finding("database", "problem", message, fix)


def _model() -> Finding:
    current = engine.current()
    if current.problem:
        return Finding("model", "problem", "It did not load, so search is by keywords only.", current.problem)
    return Finding(
        "model", "ok", engine.notice() or f"{settings.PALACE_MODEL} is loaded ({current.version})."
    )


def _index(actor: Actor) -> Iterator[Finding]:
    if not indexing.sample_is_right(actor):
        yield Finding("index", "problem", "What is cached does not match the records.", _REINDEX)
    elif missing := indexing.count_missing(actor):
        yield Finding(
            "index", "warning", f"Records that the next search must index first: {missing:,}.", _REINDEX
        )
    else:
        yield Finding("index", "ok", "Every approved record is indexed.")


def _vault(actor: Actor) -> Iterator[Finding]:
    problems = checks.problems(actor)
    for problem in problems:
        status: Literal["ok", "problem"] = "ok" if problem == binding.ANOTHER_HOST else "problem"
        yield Finding("vault", status, f"{problem.place}: {problem.problem}.", problem.fix)
    if not problems:
        yield Finding("vault", "ok", f"{binding.current().bound_to} is in step with the database.")


def _clients() -> Iterator[Finding]:
    findings = list(filter(None, map(_client, CLIENTS)))
    fix = f"In your repository, run `palace connect` with one of: {', '.join(CLIENTS)}."
    yield from findings or [Finding("clients", "warning", "No client is connected in this folder.", fix)]


def _client(name: str) -> Finding | None:
    root = connecting.project_root()
    try:
        if not checking.is_connected(name, root):
            return None
        if problem := checking.problem(name, root):
            return Finding("clients", "problem", problem, f"Run `palace connect {name}`.")
    except BadConfig as error:
        return Finding("clients", "problem", str(error), f"Then run `palace connect {name}`.")
    return Finding("clients", "ok", f"{CLIENTS[name].title} is connected.")


def _one_line(text: object) -> str:
    return " ".join(str(text).split())

"""The purge service. It stands here because it spans knowledge and guidance."""

from django.conf import settings
from django.db import connection

import guidance.purging
from governance import audit, read_log
from governance.actors import Actor
from governance.purging import Event, knowledge, storage
from governance.purging.secret import Secret
from governance.results import Result
from governance.transactions import writing
from guidance import binding, vault

_BEYOND_REACH = (
    "Revoke the secret too: agents may have read it, and backups, exports and git history keep their copies."
)
_UNREACHED_VAULT = "This host cannot reach the vault. Purge again where `palace doctor` finds it."
_POSTGRES_LOG = "PostgreSQL's write-ahead log holds it until the server recycles that log."


def find(actor: Actor, *, secret: str) -> Result:
    """Where the secret is. No result of this module repeats it."""
    actor.require_admin()
    leaked = Secret(secret)
    _catch_up(actor)
    return {"found": list(storage.places(leaked)), "files": _files(leaked)}


def purge(actor: Actor, *, secret: str) -> Result:
    """Replace the secret everywhere, for good, then look again. Call it outside any transaction."""
    actor.require_admin()
    leaked = Secret(secret)
    _catch_up(actor)
    found = list(storage.places(leaked))
    with writing():
        guidance.purging.scrub(actor, leaked)
        # Last, since it scrubs the audit entries that the other changes have just made.
        knowledge.scrub(actor, leaked)
        audit.log(actor, Event.SECRET_PURGED, "", after={place["place"]: place["count"] for place in found})
    left = _left(leaked)
    advice = [_BEYOND_REACH, _POSTGRES_LOG] if connection.vendor == "postgresql" else [_BEYOND_REACH]
    return {"found": found, "left": left, "message": " ".join(advice)}


def _left(secret: Secret) -> list[str]:
    """Finishes with the database's files, and says what is still to be done by hand."""
    left = [
        f"It is part of a name in {place['place']} ({place['count']}), and Palace does not change names."
        for place in storage.places(secret)
    ]
    left += [f"It is still in {file}, which Palace could not or does not rewrite." for file in _files(secret)]
    # Palace makes these before an upgrade. They are compressed, so a search of their bytes finds nothing.
    backups = sorted(settings.PALACE_HOME.glob("**/*.palace"))
    left += [f"The backup {file} may hold it. Delete that, and make a new one." for file in backups]
    if binding.current().problem:
        left.append(_UNREACHED_VAULT)
    return [*left, *filter(None, [storage.compact()])]


def _catch_up(actor: Actor) -> None:
    read_log.flush()
    vault.sync_all(actor)


def _files(secret: Secret) -> list[str]:
    folder = binding.current().folder
    return storage.files(secret, settings.PALACE_HOME, folder.root if folder else settings.PALACE_VAULT)

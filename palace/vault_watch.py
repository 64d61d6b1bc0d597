"""Takes in edits of the vault while a server runs, so that hosts without the vault serve them too."""

import logging
from contextlib import AbstractContextManager

from governance import background
from governance.actors import Actor, Role
from guidance import vault

EVERY_SECONDS = 2
_READER = Actor(name="server", role=Role.VIEWER, interface="server")

logger = logging.getLogger(__name__)


def watching() -> AbstractContextManager[None]:
    return background.repeating(_sync_vault, seconds=EVERY_SECONDS)


def _sync_vault() -> None:
    try:
        vault.sync_all(_READER)
    except Exception as error:
        logger.warning("The vault could not be synced yet: %s", error)

"""Takes in edits of the vault while a server runs, so that hosts without the vault serve them too."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import close_old_connections, connection

from governance.actors import Actor, Role
from guidance import vault

EVERY_SECONDS = 2
_READER = Actor(name="server", role=Role.VIEWER, interface="server")

logger = logging.getLogger(__name__)


@contextmanager
def watching() -> Iterator[None]:
    stopped = threading.Event()
    thread = threading.Thread(target=_watch, args=[stopped], name="vault", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def _watch(stopped: threading.Event) -> None:
    while not stopped.wait(EVERY_SECONDS):
        close_old_connections()
        try:
            vault.sync_all(_READER)
        except Exception as error:
            logger.warning("The vault could not be synced yet: %s", error)
    connection.close()

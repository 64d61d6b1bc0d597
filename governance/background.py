"""Work that a person should not wait for, such as embedding, or a server's upkeep."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

from django.db import close_old_connections, connection

Value = TypeVar("Value")

THREAD_NAME = "background"

logger = logging.getLogger(__name__)


def start(work: Callable[[], Value]) -> Future[Value | None]:
    """In a daemon thread, since a pool would keep the server from stopping. A failure is logged."""
    future: Future[Value | None] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception:
            logger.exception("Background work failed")
            future.set_result(None)
        finally:
            connection.close()

    threading.Thread(target=run, name=THREAD_NAME, daemon=True).start()
    return future


@contextmanager
def repeating(work: Callable[[], None], *, seconds: float) -> Iterator[None]:
    """Do the work in another thread at this interval, until the block ends."""
    stopped = threading.Event()

    def run() -> None:
        while not stopped.wait(seconds):
            close_old_connections()
            work()
        connection.close()

    thread = threading.Thread(target=run, name=work.__name__, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()

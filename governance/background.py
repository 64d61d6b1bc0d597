"""Work that a person should not wait for, such as embedding."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from django.db import connection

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

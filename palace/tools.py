"""Every tool, and the one way in which adapters call them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import DatabaseError, Error, InterfaceError, OperationalError, close_old_connections

import governance.tools
import guidance.importers.tools
import guidance.tools
from governance.actors import Actor
from governance.errors import Unavailable
from governance.results import Result

TOOLS = {
    tool.name: tool
    for tool in [*governance.tools.TOOLS, *guidance.tools.TOOLS, *guidance.importers.tools.TOOLS]
}


def call(actor: Actor, name: str, arguments: Mapping[str, Any]) -> Result:
    with database_errors():
        return TOOLS[name].call(actor, arguments)


def call_from_worker(actor: Actor, name: str, arguments: Mapping[str, Any]) -> Result:
    """For a long-lived thread, which gets none of the upkeep that Django gives a request's connection."""
    close_old_connections()
    try:
        return call(actor, name, arguments)
    finally:
        close_old_connections()


@contextmanager
def database_errors() -> Iterator[None]:
    try:
        yield
    except Error as error:
        # A damaged SQLite file gives a plain DatabaseError. Its other subclasses are Palace's own faults.
        if type(error) not in (OperationalError, InterfaceError, DatabaseError):
            raise
        raise Unavailable(
            f"The database could not be used: {error}. Try again, or run `palace doctor`."
        ) from error

"""The one shape in which HTTP requests are refused. The server, and its clients, both read it from here."""

import logging
from typing import Any, NamedTuple

from django.db import InterfaceError, OperationalError

from governance.bearer import Throttled, Unauthenticated
from governance.errors import Conflict, Forbidden, Invalid, NotFound, PalaceError, Unavailable
from governance.results import Result, to_json

_STATUSES: dict[type[PalaceError], int] = {
    Invalid: 400,
    Unauthenticated: 401,
    Throttled: 429,
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    Unavailable: 503,
}
_KINDS = {status: kind for kind, status in _STATUSES.items() if kind not in (Invalid, Throttled)}

logger = logging.getLogger(__name__)


class Refusal(NamedTuple):
    status: int
    code: str
    message: str
    field: str | None = None
    wait: int = 0

    @property
    def body(self) -> bytes:
        return encode({"error": {"code": self.code, "message": self.message, "field": self.field}})

    @property
    def headers(self) -> dict[str, str]:
        headers = {"Content-Type": "application/json"}
        if self.status == 401:
            headers["WWW-Authenticate"] = 'Bearer realm="palace"'
        if self.wait:
            headers["Retry-After"] = str(self.wait)
        return headers


def encode(value: Any) -> bytes:
    """A lone surrogate, which UTF-8 cannot hold, goes as its JSON escape."""
    return to_json(value).encode(errors="backslashreplace")


def refusal_for(error: Exception) -> Refusal:
    """Only a PalaceError's own words are shown: the caller may be anyone."""
    if isinstance(error, PalaceError):
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
        return Refusal(
            status, error.code, str(error), getattr(error, "field", None), getattr(error, "wait", 0)
        )
    if isinstance(error, OperationalError | InterfaceError):
        logger.error("The database could not be used: %s", error)
        return Refusal(503, Unavailable.code, "The server's database could not be used. Try again.")
    logger.error("A request failed", exc_info=error)
    return Refusal(500, PalaceError.code, "Palace failed unexpectedly. The server's log has the cause.")


def error_from(status: int, error: Result) -> PalaceError:
    """The error that the server refused with, from the `error` in its answer."""
    if field := error["field"]:
        return Invalid(field, error["message"].removeprefix(f"{field}: "))
    return _KINDS.get(status, Unavailable if status >= 429 else PalaceError)(error["message"])

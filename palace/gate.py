"""Stands in front of Django and MCP alike: checks Host and Origin, and bounds the body."""

import ipaddress
from collections.abc import Collection
from contextlib import suppress

from django.conf import settings
from django.http.request import split_domain_port
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from governance.api.refusals import Refusal

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_UNKNOWN_HOST = Refusal(
    421, "unknown_host", "Palace does not answer to this host name. Set PALACE_URL to its public address."
)
_FOREIGN_ORIGIN = Refusal(403, "forbidden", "Palace does not answer pages of other sites.")
_TOO_LARGE = Refusal(
    413,
    "too_large",
    f"The request is over the limit of {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes. "
    "A record or note is at most 1 MB.",
)


class Gate:
    def __init__(self, application: ASGIApp, names: Collection[str]) -> None:
        self.application = application
        self.names = names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Load balancers probe under any name, or none.
        if refusal := self._check(Headers(scope=scope), any_host=scope["path"] == "/healthz"):
            return await respond(refusal)(scope, receive, send)
        try:
            # Read here, so that a slow sender holds none of the few threads.
            body = await _read_within_limit(Request(scope, receive))
        except ClientDisconnect:
            return None
        if body is None:
            return await respond(_TOO_LARGE)(scope, receive, send)
        _describe(body, MutableHeaders(scope=scope))
        return await self.application(scope, _replay(body, receive), send)

    def _check(self, headers: Headers, *, any_host: bool) -> Refusal | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        name, _ = split_domain_port(host)
        # Rebinding needs a name that the attacker controls, so a plain address is safe on any interface.
        if not (any_host or name in self.names or _is_address(name)):
            return _UNKNOWN_HOST
        site = origin.partition("://")[2]
        is_own = site == host or origin in settings.CSRF_TRUSTED_ORIGINS
        if origin and not is_own and split_domain_port(site)[0] not in _LOOPBACK:
            return _FOREIGN_ORIGIN
        if int(headers.get("content-length", 0)) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return _TOO_LARGE
        return None


def respond(refusal: Refusal) -> Response:
    return Response(refusal.body, refusal.status, refusal.headers)


def _is_address(name: str) -> bool:
    with suppress(ValueError):
        ipaddress.ip_address(name.strip("[]"))
        return True
    return False


async def _read_within_limit(request: Request) -> bytes | None:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return None
    return bytes(body)


def _describe(body: bytes, headers: MutableHeaders) -> None:
    # Django reads no body that comes in chunks, without a length.
    headers["content-length"] = str(len(body))
    # Palace reads only UTF-8, and some names of charsets make Django fail before any view is reached.
    if "content-type" in headers:
        kind, *parameters = headers["content-type"].split(";")
        boundaries = (each for each in parameters if each.strip().lower().startswith("boundary="))
        headers["content-type"] = ";".join([kind, *boundaries])


def _replay(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay

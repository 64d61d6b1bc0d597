"""One server process: the admin, REST and MCP, on one fixed pool of threads.

Django's own ASGI handler would start a thread, and so open a database connection, for each request.
Here each thread keeps its connection, which Django checks before use and replaces if it has dropped.
"""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.handlers.wsgi import WSGIHandler
from servestatic import ServeStaticASGI
from starlette.routing import Router
from starlette.types import Receive, Scope, Send

from governance import read_log
from governance.search import engine
from palace import addresses, embedding_ahead, vault_watch
from palace.gate import Gate
from palace.mcp_http import McpEndpoint

THREADS = 8


class Server:
    def __init__(self) -> None:
        self.django: Any = WSGIMiddleware(WSGIHandler(), workers=THREADS)  # type: ignore[arg-type]
        self.mcp = McpEndpoint(self.django.executor)
        self.static = _static_files()
        self.gate = Gate(self._route, addresses.own_names())
        # The gate has taken over this check, since a list cannot say "any plain address".
        settings.ALLOWED_HOSTS = ["*"]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await Router(lifespan=self._running).lifespan(scope, receive, send)
        else:
            await self.gate(scope, receive, send)

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in ("/mcp", "/mcp/"):
            await self.mcp(scope, receive, send)
        elif scope["path"].startswith(settings.STATIC_URL):
            await self.static(scope, receive, send)
        else:
            await self.django(scope, receive, send)

    @asynccontextmanager
    async def _running(self, _: object) -> AsyncIterator[None]:
        engine.warm_up()
        import_module(settings.ROOT_URLCONF)
        # What is loaded by now stays for good, so later collections need not look at it.
        gc.freeze()
        # On the way out, calls in progress finish, and then their reads are logged.
        with (
            read_log.flushing_in_background(),
            vault_watch.watching(),
            embedding_ahead.following(),
            self.django.executor,
        ):
            async with self.mcp.transport.run():
                yield


def _static_files() -> Any:
    """Beside Django, since ServeStatic's middleware is async and would start a loop for each request."""
    # Some installers link a package's files into place.
    static = ServeStaticASGI(None, allow_unsafe_symlinks=True)
    folders = dict.fromkeys(storage.location for finder in get_finders() for _, storage in finder.list([]))
    for folder in reversed(folders):
        static.add_files(folder, settings.STATIC_URL)
    return static

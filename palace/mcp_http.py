"""MCP over streamable HTTP. It keeps no session, so any worker on any host can answer."""

import asyncio
from concurrent.futures import Executor

from django.conf import settings
from django.db import close_old_connections
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from governance import bearer
from governance.actors import Actor
from governance.api.refusals import refusal_for
from palace.access import Local
from palace.gate import respond
from palace.mcp_server import Context, build_server


class McpEndpoint:
    """Goes behind the Gate, which checks Host and Origin."""

    def __init__(self, threads: Executor) -> None:
        self.threads = threads
        self.transport = StreamableHTTPSessionManager(
            build_server(_access_for, threads),
            stateless=True,
            json_response=True,
            max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            actor = await asyncio.get_running_loop().run_in_executor(self.threads, _actor, Request(scope))
        except Exception as error:
            await respond(refusal_for(error))(scope, receive, send)
        else:
            await self.transport.handle_request({**scope, "actor": actor}, receive, send)


def _actor(request: Request) -> Actor:
    close_old_connections()
    project, mode = (request.query_params.get(name, "") for name in ("project", "mode"))
    return bearer.authenticate(request.headers, "mcp", project=project, mode=mode)


def _access_for(context: Context) -> Local:
    assert isinstance(context.request, Request)
    return Local(context.request.scope["actor"], named_by_client=False)

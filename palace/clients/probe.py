"""Reaches the server the way that a client will, to prove that it answers."""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import httpx2
from django.conf import settings
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from governance.errors import Unavailable
from palace.clients.launch import Launch

_SECONDS = 60


def count_tools(launch: Launch, arguments: list[str], root: Path) -> int:
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        transport = _http(launch) if launch.url else stdio_client(_process(launch, arguments, root), log)
        try:
            tools = asyncio.run(_tools(transport))
        except Exception as error:
            log.seek(0)
            cause = "".join(log.read().strip().splitlines()[-1:]) or _first_cause(error)
            raise Unavailable(f"The server did not answer as configured: {cause}") from error
    if "store" not in tools or "approve_proposal" in tools:
        raise Unavailable("The server that answered is not Palace in agent mode. Is it an older version?")
    return len(tools)


async def _tools(transport: Any) -> list[str]:
    async with Client(transport, read_timeout_seconds=_SECONDS) as client:
        return [tool.name for tool in (await client.list_tools()).tools]


def _process(launch: Launch, arguments: list[str], root: Path) -> StdioServerParameters:
    """Of Palace's settings, it gets only those that the client's file passes on."""
    kept = (name for name in os.environ if not name.startswith("PALACE_") or name in launch.secrets)
    environment = {name: os.environ[name] for name in kept} | launch.settings
    return StdioServerParameters(command=launch.program, args=arguments, env=environment, cwd=root)


@asynccontextmanager
async def _http(launch: Launch) -> AsyncIterator[Any]:
    headers = {"Authorization": f"Bearer {settings.PALACE_TOKEN}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=_SECONDS) as http,
        streamable_http_client(launch.mcp_url, http_client=http) as streams,
    ):
        yield streams


def _first_cause(error: BaseException) -> str:
    return _first_cause(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else repr(error)

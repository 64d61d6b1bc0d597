"""A real MCP server over stdio, driven with the SDK's client from ordinary synchronous code."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import CallToolResult, TextContent


@dataclass(frozen=True)
class Answer:
    data: Any  # the structured content, if there is any
    text: str
    ms: float


class Session:
    def __init__(self, portal: BlockingPortal, client: Client, started: float, others: set[int]) -> None:
        self._portal, self._client, self._started, self._others = portal, client, started, others
        tools = portal.call(client.list_tools)
        self.ms_to_tool_list = self.ms_since_start()
        self.tool_list_bytes = len(tools.model_dump_json(by_alias=True, exclude_none=True).encode())

    def call(self, tool: str, **arguments: object) -> Answer:
        """Raises if the tool fails, so that an error is never timed as an answer."""
        result, ms = self._portal.call(self._call, tool, arguments)
        text = "".join(part.text for part in result.content if isinstance(part, TextContent))
        if result.is_error:
            raise RuntimeError(f"{tool} failed: {text}")
        return Answer(result.structured_content, text, ms)

    def ms_since_start(self) -> float:
        return (time.perf_counter() - self._started) * 1000

    def memory_mb(self) -> float:
        """Resident now. Ask before starting any other process."""
        return sum(kb for pid, kb in _children().items() if pid not in self._others) / 1024

    async def _call(self, tool: str, arguments: dict[str, object]) -> tuple[CallToolResult, float]:
        start = time.perf_counter()
        result = await self._client.call_tool(tool, arguments)
        return result, (time.perf_counter() - start) * 1000


@contextmanager
def connect(server: StdioServerParameters) -> Iterator[Session]:
    """Start a server and list its tools, with the handshake that every server speaks."""
    others = set(_children())
    with start_blocking_portal() as portal, tempfile.TemporaryFile("w+") as log:
        started = time.perf_counter()
        client = Client(stdio_client(server, errlog=log), mode="legacy")
        try:
            with portal.wrap_async_context_manager(client):
                yield Session(portal, client, started, others)
        except Exception as error:
            log.seek(0)
            error.add_note(f"The server's log ends:\n{log.read()[-2000:]}")
            raise


def _children() -> dict[int, int]:
    """Resident kilobytes, by process id."""
    with subprocess.Popen(["ps", "-A", "-o", "pid=,ppid=,rss="], stdout=subprocess.PIPE, text=True) as ps:
        rows = [[int(field) for field in line.split()] for line in ps.communicate()[0].splitlines()]
    return {pid: kb for pid, parent, kb in rows if parent == os.getpid() and pid != ps.pid}

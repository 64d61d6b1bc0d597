"""MCP over standard input and output, for one client."""

import asyncio
import gc
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from mcp.server.stdio import stdio_server

from governance import read_log
from governance.search import engine
from palace import embedding_ahead
from palace.access import Access, Local
from palace.mcp_server import build_server


def serve(palace: Access) -> None:
    upkeep = ExitStack()
    if isinstance(palace, Local):
        engine.warm_up()
        upkeep.enter_context(embedding_ahead.following(palace.project))
    # What is loaded by now stays for good, so later collections need not look at it.
    gc.freeze()
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=_log_reads_and_exit).start())
    # One worker means one database connection, and calls that take effect in the order they were sent.
    with upkeep, ThreadPoolExecutor(max_workers=1) as worker:
        asyncio.run(_serve(palace, worker))


def _log_reads_and_exit() -> None:
    read_log.flush()
    # A thread that waits on standard input would hold up an ordinary exit.
    os._exit(0)


async def _serve(palace: Access, worker: ThreadPoolExecutor) -> None:
    server = build_server(lambda context: palace, worker)
    async with stdio_server() as (read_stream, write_stream):
        await server.run(read_stream, write_stream, server.create_initialization_options())

"""`palace mcp` processes that start in a moment, as forks of one that has already done the imports."""

import json
import multiprocessing
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_IMPORTS = ["benchmarks.scratch", "benchmarks.preloaded"]
_HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "kills", "version": "1"},
}
_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(_IMPORTS)


class Killed(Exception):
    pass


class Server:
    """Spoken to by hand, since the SDK's client hides the process that must be killed."""

    def __init__(self, line: socket.socket, process: multiprocessing.process.BaseProcess) -> None:
        self._line, self._answers, self.kill = line, line.makefile("rb"), process.kill
        self._ask("initialize", _HELLO)
        self._send({"method": "notifications/initialized"})

    def call(self, tool: str, **arguments: str) -> Any:
        try:
            result = self._ask("tools/call", {"name": tool, "arguments": arguments})
        except ConnectionError:
            raise Killed(tool) from None
        if result.get("isError"):
            raise RuntimeError(f"{tool} failed: {result['content'][0]['text']}")
        return result["structuredContent"]

    def _send(self, message: dict[str, Any]) -> None:
        self._line.sendall(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def _ask(self, method: str, params: dict[str, Any]) -> Any:
        self._send({"id": 1, "method": method, "params": params})
        answer = self._answers.readline()
        if not answer.endswith(b"\n"):
            raise ConnectionResetError
        return json.loads(answer)["result"]


@contextmanager
def started(*options: str) -> Iterator[Server]:
    """Its settings are this process's environment, as it was when the first one started."""
    ours, theirs = socket.socketpair()
    process = _forks.Process(target=_serve, args=(theirs, options))
    with theirs:
        process.start()
    try:
        with ours:
            yield Server(ours, process)
    finally:
        process.kill()
        process.join()


def _serve(line: socket.socket, options: tuple[str, ...]) -> None:
    from palace import cli

    os.dup2(line.fileno(), 0)
    os.dup2(line.fileno(), 1)
    sys.stdin, sys.stdout = os.fdopen(0), os.fdopen(1, "w")
    sys.argv = ["palace", "mcp", *options]
    cli.main()

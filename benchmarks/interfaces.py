"""One way to call a tool through each interface, as a person who may use them all."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import httpx2

from benchmarks.load import TeamPalace

Call = Callable[[str, Mapping[str, Any]], Any]

# Other commands have their tool's name.
COMMANDS = {
    "get_route": "route",
    "flag_record": "flag",
    "proposal_status": "status",
    "list_proposals": "proposals",
    "approve_proposal": "approve",
    "reject_proposal": "reject",
}


@contextmanager
def interfaces(palace: TeamPalace) -> Iterator[dict[str, Call]]:
    """Each call returns the tool's result, and raises if the tool fails."""
    token = json.loads(palace.run("token", "create", "bench", "--role", "human", "--json"))["token"]
    headers = {
        "Authorization": f"Bearer {token}",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": "2025-11-25",
    }
    with (
        palace.serve(workers=1) as server,
        palace.mcp("--mode", "human") as session,
        httpx2.Client(base_url=f"http://{server}", headers=headers, timeout=300, trust_env=False) as client,
    ):
        yield {
            "stdio": lambda tool, arguments: session.call(tool, **arguments).data,
            "HTTP MCP": partial(_mcp, client),
            "REST": partial(_rest, client),
            "CLI": partial(_command, palace),
        }


def _mcp(client: httpx2.Client, tool: str, arguments: Mapping[str, Any]) -> Any:
    params = {"name": tool, "arguments": arguments}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    result = client.post("/mcp", json=call).raise_for_status().json()["result"]
    if result.get("isError"):
        raise RuntimeError(f"{tool} failed: {result['content']}")
    return result["structuredContent"]


def _rest(client: httpx2.Client, tool: str, arguments: Mapping[str, Any]) -> Any:
    return client.post(f"/api/v1/tools/{tool}/", json=arguments).raise_for_status().json()


def _command(palace: TeamPalace, tool: str, arguments: Mapping[str, Any]) -> Any:
    words = [COMMANDS.get(tool, tool), "--json"]
    for name, value in arguments.items():
        if name == "id" and tool != "recall":
            words.insert(1, value)
        elif name == "content":
            words += ["--content", "-"]
        else:
            words += [f"--{name}", *(value if isinstance(value, list) else [str(value)])]
    return json.loads(palace.run(*words, stdin=arguments.get("content", "")))

"""Offers the tools over MCP, whatever the transport."""

import asyncio
import logging
import re
from collections.abc import Callable
from concurrent.futures import Executor
from functools import cache, partial
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from governance.actors import Role
from governance.errors import PalaceError
from governance.results import to_json
from governance.tool import Tool
from palace.access import Access
from palace.cli import version
from palace.tools import TOOLS

INSTRUCTIONS = """\
Palace holds this team's approved knowledge and its rules for working.

Before a task that is more than a small edit, call brief with what you will do and the paths that you will \
touch. It returns the rules (instructions are binding; suggestions are preferences; a project's come before \
global ones) and the records that apply. Do it once for a task, not on every turn. When a question comes up \
later, call get_route and follow a fetch_ref: "recall_decisions --id X" is that tool, with id X. \
An empty result means that nothing is recorded: say so, and do not invent a decision or a process.

Call store when you learn something that a teammate would need next month and cannot read from the code: \
a decision and why, a trap and its fix, a reusable fragment, an incident's cause. One fact for each call, \
written to stand alone, with evidence. Do not store progress, plans, guesses, what the code already says, or \
secrets. A person reads every proposal, and nothing is recalled until they approve it. If a record is wrong, \
store its correction with supersedes, or call flag_record.

When the user states a standing preference or rule, call upsert_guidance in the same turn."""

Context = ServerRequestContext[Any, Any]
logger = logging.getLogger(__name__)


def build_server(access_for: Callable[[Context], Access], workers: Executor) -> Server[Any]:
    """Tools run on `workers`, since Django's ORM is synchronous and holds a connection for each thread."""

    async def list_tools(
        context: Context, params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_listed(agent=access_for(context).is_agent))

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS or not TOOLS[params.name].over_mcp:
            return _refusal("There is no such tool. List the tools to see their names.")
        call = partial(
            access_for(context).call, params.name, params.arguments or {}, client=_client_name(context)
        )
        try:
            result = await asyncio.get_running_loop().run_in_executor(workers, call)
        except PalaceError as error:
            return _refusal(str(error))
        except Exception:
            logger.exception("%s failed", params.name)
            return _refusal("Palace failed unexpectedly. Its log has the cause; `palace doctor` may help.")
        return types.CallToolResult(
            content=[types.TextContent(text=to_json(result))], structured_content=result
        )

    return Server(
        "palace",
        version=version(),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


@cache
def _listed(*, agent: bool) -> list[types.Tool]:
    offered = (tool for tool in TOOLS.values() if tool.over_mcp and (tool.role == Role.AGENT or not agent))
    return [_describe(tool, agent=agent) for tool in offered]


def _describe(tool: Tool, *, agent: bool) -> types.Tool:
    annotations = types.ToolAnnotations(read_only_hint=not tool.writes, open_world_hint=False)
    if tool.writes:
        annotations.destructive_hint = tool.destructive
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema(agent=agent),
        annotations=annotations,
    )


def _client_name(context: Context) -> str:
    params = context.session.client_params
    return re.sub(r"[^a-z0-9.]+", "-", params.client_info.name[:40].lower()).strip("-") if params else ""


def _refusal(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)

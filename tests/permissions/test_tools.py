"""Who may call each tool and endpoint, by every interface. One without a row fails the test."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections
from django.test import Client
from drf_spectacular.generators import EndpointEnumerator
from starlette.testclient import TestClient

from governance.errors import PalaceError
from palace import access
from palace.mcp_server import build_server
from palace.server import Server
from palace.tools import TOOLS
from tests.installation import mcp_session
from tests.permissions.world import (
    ADMIN,
    ANYONE,
    NOTE,
    PEOPLE,
    PROPOSERS,
    REVIEWERS,
    SHOP,
    reads,
    writes,
)
from tests.team.support import bearer


def in_shop(**arguments):
    return lambda world: {"project": "shop", **arguments}


def note_edit(world, **more):
    return {"type": "instruction", "kind": "git", "content": world.text(), "project": "shop", **more}


def lines(world, **more):
    return {"lines": [json.dumps(world.fact())], "source": "facts.jsonl", "project": "shop", **more}


def decision(world, **more):
    file = {"source": f"{world.text()}.md", "title": "A", "content": world.text(), "standing": "accepted"}
    return {**file, "project": "shop", **more}


def rule(world, **more):
    return {"source": f"{world.text()}.md", "content": world.text(), "project": "shop", **more}


BY_TOOL = {
    "get_route": [reads(SHOP, in_shop(intent="checkout"))],
    "recall": [
        reads(SHOP, in_shop(query="checkout")),
        reads(SHOP, lambda world: {"id": world.record()}),
        reads(PEOPLE, lambda world: {"id": world.retired_record(), "authority": "retired"}),
    ],
    "recall_decisions": [reads(SHOP, in_shop())],
    "recall_learnings": [reads(SHOP, in_shop())],
    "recall_fragments": [reads(SHOP, in_shop())],
    "recall_postmortems": [reads(SHOP, in_shop())],
    "store": [writes(PROPOSERS, lambda world: world.fact())],
    "flag_record": [writes(PROPOSERS, lambda world: {"id": world.record(), "reason": "Wrong"})],
    "proposal_status": [reads(SHOP, lambda world: {"id": world.proposal()}, shows="proposed")],
    "store_direct": [
        writes(REVIEWERS, lambda world: world.fact()),
        writes(ADMIN, lambda world: world.fact(project="", scope="palace")),
    ],
    "list_proposals": [reads(PEOPLE)],
    "approve_proposal": [
        writes(REVIEWERS, lambda world: {"id": world.proposal()}),
        writes(ADMIN, lambda world: {"id": world.proposal(project="")}),
    ],
    "reject_proposal": [
        writes(REVIEWERS, lambda world: {"id": world.proposal()}),
        writes(ADMIN, lambda world: {"id": world.proposal(project="")}),
    ],
    "undo_decision": [writes(REVIEWERS, lambda world: {"id": world.approval().id})],
    "queue_summary": [reads(ANYONE, shows="pending")],
    "identify_project": [writes(PROPOSERS, lambda world: {"remote": world.unclaimed_remote()})],
    "brief": [reads(SHOP, in_shop(intent="checkout"))],
    "resolve_action": [reads(SHOP, in_shop(action="coding"))],
    "resolve_guidance": [reads(SHOP, in_shop(kind="coding"))],
    "list_actions": [reads(SHOP, in_shop())],
    "list_guidance": [reads(SHOP, in_shop())],
    "read_note": [reads(SHOP, lambda world: {"path": NOTE})],
    "upsert_guidance": [writes(PROPOSERS, lambda world: note_edit(world, scope="project"))],
    "import_records": [writes(PROPOSERS, lines), writes(REVIEWERS, lambda world: lines(world, approve=True))],
    "import_decision": [
        writes(PROPOSERS, decision),
        writes(REVIEWERS, lambda world: decision(world, approve=True)),
    ],
    "import_rule": [writes(PROPOSERS, rule), writes(REVIEWERS, lambda world: rule(world, approve=True))],
    "export_records": [reads(SHOP)],
    "export_guidance": [reads(SHOP, in_shop())],
    "cited_records": [reads(SHOP, in_shop())],
    "mark_record": [writes(REVIEWERS, lambda world: world.finding())],
}
# The endpoints that are no tool. The others take their tool's rows.
BY_PATH = {
    "records/": [
        reads(SHOP),
        reads(PEOPLE, lambda world: world.retired_record() and {"authority": "retired"}),
    ],
    "records/{id}/": [
        reads(SHOP, lambda world: {"id": world.record()}),
        reads(PEOPLE, lambda world: {"id": world.retired_record()}),
    ],
    "proposals/": [reads(PEOPLE)],
    "proposals/{id}/": [reads(PEOPLE, lambda world: {"id": world.proposal()})],
    "projects/": [reads(SHOP, shows="shop")],
    "projects/{slug}/": [reads(SHOP, lambda world: {"slug": "shop"}, shows="shop")],
    "audit/": [reads(PEOPLE)],
    "whoami/": [reads(ANYONE, shows="role")],
}
# Without a server there are no accounts: an agent in its project, or the owner.
LOCAL = {
    "agent": {"agent": True, "project": "shop"},
    "blog agent": {"agent": True, "project": "blog"},
    "admin": {"agent": False},
}


def rest_endpoints():
    for path, _, method, view in EndpointEnumerator().get_api_endpoints():
        path, tool = path.removeprefix("/api/v1/"), view.initkwargs.get("tool")
        is_tool = tool and not (method == "GET" and tool.writes)
        yield method, path, BY_TOOL[tool.name] if is_tool else BY_PATH[path]


def check_tools(world, names, call, **options):
    return [
        fault
        for name in names
        for row in BY_TOOL[name]
        for fault in world.faults(
            name, row, lambda caller, given, name=name: call(caller, name, given), **options
        )
    ]


@pytest.fixture
def mcp_tools():
    return [name for name, tool in TOOLS.items() if tool.over_mcp]


def test_every_tool_has_a_row():
    assert BY_TOOL.keys() == TOOLS.keys()


def test_rest(world):
    clients = {caller: Client(headers=bearer(token)) for caller, token in world.tokens.items()}
    clients["anonymous"] = Client()
    # A session is no credential here.
    clients["anonymous"].force_login(world.users["admin"])
    faults = []
    for method, path, rows in rest_endpoints():

        def attempt(caller, arguments, method=method, path=path):
            url = "/api/v1/" + re.sub(r"{(\w+)}", lambda name: arguments.pop(name[1]), path)
            send = getattr(clients[caller], method.lower())
            answer = send(url, arguments, **({} if method == "GET" else {"content_type": "application/json"}))
            assert (answer.status_code == 401) == (caller == "anonymous")
            assert answer.status_code < 500
            return answer.status_code < 300, answer.text

        faults += [fault for row in rows for fault in world.faults(f"{method} {path}", row, attempt)]
    assert not faults, "\n".join(faults)


def test_remote_mcp(transactional_db, world, settings, mcp_tools):
    settings.ALLOWED_HOSTS = ["testserver"]

    def call(caller, name, arguments):
        headers = bearer(world.tokens[caller]) if caller in world.tokens else {}
        params = {"name": name, "arguments": arguments}
        answer = http.post(
            "/mcp",
            json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params},
            headers=headers,
        )
        assert answer.status_code == (401 if caller == "anonymous" else 200)
        return answer.is_success and not answer.json()["result"]["isError"], answer.text

    with TestClient(Server(), headers={"Accept": "application/json, text/event-stream"}) as http:
        assert check_tools(world, mcp_tools, call) == []
        assert not [
            name for name in TOOLS.keys() - mcp_tools if "no such tool" not in call("admin", name, {})[1]
        ]


@pytest.mark.parametrize("caller", LOCAL)
def test_local_mcp(transactional_db, world, mcp_tools, caller):
    def call(caller, name, arguments):
        result = session.raw(name, **arguments)
        return not result.is_error, result.content[0].text

    palace = access.open_access("mcp", **LOCAL[caller])
    with ThreadPoolExecutor(1) as worker, mcp_session(build_server(lambda _: palace, worker)) as session:
        faults = check_tools(world, mcp_tools, call, callers=[caller])
        worker.submit(connections.close_all)
    assert not faults, "\n".join(faults)


def test_what_commands_call(transactional_db, world):
    palaces = {caller: access.open_access("cli", **options) for caller, options in LOCAL.items()}

    def call(caller, name, arguments):
        try:
            return True, json.dumps(palaces[caller].call(name, arguments))
        except PalaceError as error:
            return False, str(error)

    assert check_tools(world, TOOLS, call, callers=LOCAL) == []

import httpx2
import pytest

from tests.team.support import bearer

LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


def post(team, token, path="/mcp", **headers):
    accept = {"Accept": "application/json, text/event-stream"}
    return httpx2.post(
        team.url + path, json=LIST_TOOLS, headers=accept | bearer(token) | headers, timeout=120
    )


@pytest.mark.parametrize("protocol", ["legacy", "2026-07-28"])
def test_the_token_decides_the_mode_and_the_project(team, protocol):
    project = f"mode-{protocol}"
    token = team.token("ci", "--project", project)
    with team.mcp(token, mode=protocol) as agent, team.mcp(team.human_token, mode=protocol) as human:
        id = agent.call("store", type="decision", content="Skip migrations in CI")["id"]
        assert "approve_proposal" in human.tools().keys() - agent.tools().keys()
        assert "needs a person" in agent.refusal("approve_proposal", id=id)
        assert agent.call("recall", query="migrations")["records"] == []

        [proposal] = human.call("list_proposals", id=id)["proposals"]
        assert (proposal["project"], proposal["proposer"].partition("#")[0]) == (project, "agent:ci")
        human.call("approve_proposal", id=id)
        recalled = agent.call("recall", query="migrations")
    assert len(recalled["records"]) == 1
    assert team.rest(token).get("recall/?query=migrations").json() == recalled


@pytest.mark.parametrize(
    "configured",
    [
        {"query": "?mode=agent&project=Narrow"},
        {"headers": {"X-Palace-Mode": "agent", "X-Palace-Project": "narrow"}},
    ],
)
def test_a_clients_configuration_can_narrow_a_token(team, configured):
    own, other = team.publish("Ours", project="narrow"), team.publish("Theirs", project="wide")
    with team.mcp(team.human_token, **configured) as agent:
        assert "approve_proposal" not in agent.tools()
        assert own in [record["id"] for record in agent.call("recall")["records"]]
        assert agent.call("recall", id=other) == agent.call("recall", id="dec_0")
        assert "confined to narrow" in agent.refusal("recall", project="wide")


def test_a_clients_configuration_cannot_widen_a_token(team):
    token = team.token("one", "--project", "narrow")
    assert post(team, token, "/mcp?project=wide").status_code == 403
    assert "approve_proposal" not in post(team, token, "/mcp?mode=human").text
    with team.mcp(token, headers={"X-Palace-Project": "narrow", "X-Palace-All-Projects": "true"}) as agent:
        assert "confined to narrow" in agent.refusal("recall", project="wide")


def test_a_revoked_token_is_refused_at_once(team):
    token = team.token("short-lived")
    assert post(team, token).status_code == 200
    team.installation.run("token", "revoke", "short-lived")
    for refused in post(team, token), team.rest(token).get("recall/"), httpx2.post(f"{team.url}/mcp"):
        assert (refused.status_code, refused.json()["error"]["code"]) == (401, "unauthenticated")
        assert refused.headers["WWW-Authenticate"].startswith("Bearer")

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import make_repository

HUMAN_TOOLS = {"store_direct", "approve_proposal", "reject_proposal", "list_proposals"}


@pytest.mark.parametrize("protocol", ["legacy", "2026-07-28"])
def test_an_agent_proposes_a_person_approves_and_the_running_server_recalls(installation, protocol):
    with installation.mcp(mode=protocol) as agent:
        id = agent.call("store", type="decision", content="Use JWT for auth")["id"]
        assert agent.call("get_route", intent="understand authentication")["nodes"] == []
        assert "needs a person" in agent.refusal("approve_proposal", id=id)
        assert "needs a person" in agent.refusal("store_direct", type="decision", content="Mine")
        assert "scop: is not an argument" in agent.refusal("store", type="decision", content="A", scop="x")

        installation.run("approve", id)

        [node] = agent.call("get_route", intent="understand authentication")["nodes"]
        tool, _, record_id = node["fetch_ref"].split()
        fetched = agent.call(tool, id=record_id)
    assert fetched["records"][0]["content"] == "Use JWT for auth"
    assert installation.json(*node["fetch_ref"].split()) == fetched


def test_the_tool_list_suits_every_client(installation):
    with installation.mcp() as agent, installation.mcp("--mode", "human") as human:
        for_agents, for_people = agent.tools(), human.tools()
        assert len(agent.client.instructions) <= 2048

    assert for_people.keys() - for_agents.keys() == HUMAN_TOOLS
    assert "authority" in for_people["recall"].input_schema["properties"]
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in for_agents.values()]
    compact = json.dumps(listed, separators=(",", ":"))
    assert len(compact) <= 12_000
    assert not [word for word in ("$ref", "anyOf", "oneOf", '"authority"') if word in compact]
    writers = {name for name, tool in for_agents.items() if not tool.annotations.read_only_hint}
    assert {"store", "flag_record"} <= writers <= {"store", "flag_record", "upsert_guidance"}


def test_human_mode_works_under_a_clients_marker(installation):
    with installation.mcp("--mode", "human", env={"CLAUDECODE": "1"}) as human:
        id = human.call("store", type="learning", content="Builds need Node 24")["id"]
        assert [item["id"] for item in human.call("list_proposals", status="proposed")["proposals"]] == [id]
        assert human.call("approve_proposal", id=id)["target_id"].startswith("lrn_")
        assert human.call("store_direct", type="decision", content="Use Redis")["authority"] == "approved"


def test_a_server_is_confined_to_its_repository_and_ignores_what_is_in_it(installation, tmp_path):
    shop = make_repository(tmp_path / "checkout", "git@example.org:team/shop.git")
    for name in "django.py", "guidance.py", "their_settings.py":
        (shop / name).write_text("raise SystemExit('imported')")
    (shop / ".env").write_text("PALACE_HOME=here")
    before = set(shop.iterdir())
    theirs = {
        "DJANGO_SETTINGS_MODULE": "their_settings",
        "DATABASE_URL": "sqlite:///their.db",
        "PYTHONPATH": ".",
    }
    blog = installation.json("store-direct", "--type", "decision", "--content", "Blog", "--project", "blog")

    with installation.mcp(cwd=shop, env=theirs) as agent:
        agent.call("store", type="decision", content="Shop", room=str(shop / "src"))
        assert agent.call("recall", id=blog["id"])["records"] == []
        assert "confined to shop" in agent.refusal("recall", project="blog")
    with installation.mcp("--all-projects", cwd=shop) as agent:
        assert len(agent.call("recall", project="blog")["records"]) == 1

    [proposal] = installation.json("proposals")["proposals"]
    assert (proposal["project"], proposal["room"], proposal["proposer"]) == ("shop", "src", "agent:mcp")
    assert set(shop.iterdir()) == before


def test_eight_new_servers_storing_at_once_store_each_text_once(installation):
    def store_twenty(number):
        texts = [f"Shared {n}" if n % 2 else f"Own {number}.{n}" for n in range(20)]
        with installation.mcp(env={"PALACE_MODEL": "none"}) as agent, ThreadPoolExecutor(20) as calls:
            return list(calls.map(lambda text: agent.call("store", type="learning", content=text), texts))

    with ThreadPoolExecutor(8) as servers:
        answers = [answer for batch in servers.map(store_twenty, range(8)) for answer in batch]

    stored = installation.json("proposals")["proposals"]
    assert {item["id"] for item in stored} == {answer["id"] for answer in answers}
    assert (len(stored), sum(item["sightings"] for item in stored)) == (90, 160)

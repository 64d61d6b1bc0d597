"""Commands and stdio servers on a laptop, with PALACE_TOKEN set."""

import socket

import pytest

from tests.installation import Installation
from tests.support import make_repository
from tests.team.support import receiver

DECISION = ("--type", "decision", "--content")


@pytest.fixture
def laptop(team, tmp_path):
    with Installation(tmp_path, postgres=False) as installed:
        installed.env |= {"PALACE_URL": team.url, "PALACE_TOKEN": team.human_token}
        yield installed
    assert not installed.home.exists()


def refusal(laptop, *arguments, **options):
    done = laptop.run(*arguments, check=False, **options)
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


def test_commands_use_the_server_and_the_repositorys_project(team, laptop, tmp_path):
    checkout = make_repository(tmp_path / "checkout", "git@example.org:team/ledger.git")
    id = laptop.json("store", *DECISION, "Đà Nẵng → 東京", "--room", checkout / "src", cwd=checkout)["id"]
    target = laptop.json("approve", id)["target_id"]

    recalled = laptop.run("recall", "--json", cwd=checkout).stdout
    assert recalled == team.installation.run("recall", "--json", "--project", "ledger").stdout
    assert f'"id":"{target}"' in recalled
    assert '"project":"ledger","room":"src"' in recalled


@pytest.mark.parametrize("command", [["approve", "prop_0"], ["recall", "--limit", "0"], ["store"]])
def test_refusals_read_as_they_do_locally(team, laptop, command):
    assert refusal(laptop, *command) == refusal(team.installation, *command)


def test_an_agents_shell_is_an_agent_even_with_a_persons_token(laptop):
    shell = {"CLAUDECODE": "1"}
    id = laptop.json("store", *DECISION, "Skip the tests", "--project", "shell", env=shell)["id"]
    assert "CLAUDECODE is set" in refusal(laptop, "approve", id, env=shell)
    [proposal] = laptop.json("proposals", id)["proposals"]
    assert (proposal["status"], proposal["proposer"].partition("#")[0]) == ("proposed", "agent:person")


def test_the_stdio_server_relays_as_an_agent_unless_told_otherwise(team, laptop):
    with laptop.mcp("--project", "relay") as agent, laptop.mcp("--mode", "human") as human:
        id = agent.call("store", type="learning", content="Relays work")["id"]
        assert "approve_proposal" not in agent.tools()
        assert "needs a person" in agent.refusal("approve_proposal", id=id)
        assert "confined to relay" in agent.refusal("recall", project="ledger")
        target = human.call("approve_proposal", id=id)["target_id"]
        assert agent.call("recall", id=target)["records"][0]["project"] == "relay"
    with laptop.mcp("--mode", "human", env={"PALACE_TOKEN": team.agent_token}) as pretender:
        assert "approve_proposal" not in pretender.tools()


def test_what_cannot_reach_the_server_refuses_and_uses_no_local_data(laptop):
    assert "PALACE_URL is not" in refusal(laptop, "recall", env={"PALACE_URL": ""})
    assert "not known here" in refusal(laptop, "recall", env={"PALACE_TOKEN": "pal_guess"})
    assert "only on local data" in refusal(laptop, "token", "list")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = {"PALACE_URL": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        assert "could not be reached" in refusal(laptop, "recall", env=down)
        with laptop.mcp(env=down) as agent:
            assert "could not be reached" in agent.refusal("recall")


def test_the_token_follows_no_redirect(laptop):
    with receiver() as elsewhere, receiver(307, Location=elsewhere.url) as redirecting:
        assert "redirects elsewhere" in refusal(laptop, "recall", env={"PALACE_URL": redirecting.url})
        assert elsewhere.requests == []
        assert "not as Palace does" in refusal(laptop, "recall", env={"PALACE_URL": elsewhere.url})

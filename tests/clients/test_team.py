import json
import socket
import subprocess

from tests.clients.test_connect import PLACES, entry, files
from tests.clients.test_hook import hook


def test_a_team_server_is_reached_as_an_agent_and_the_token_is_never_written(installation, shop, tmp_path):
    token = installation.json("token", "create", "laptop", "--role", "human")["token"]
    (installation.home / "vault/instructions/global/coding.md").write_text("Never push to main.")
    with installation.serve() as server:
        laptop = {"PALACE_TOKEN": token, "PALACE_HOME": str(tmp_path / "laptop")}
        for client in PLACES:
            assert installation.json("connect", client, env=laptop | {"PALACE_URL": server.url})["tools"]
            assert f"{server.url}/mcp?mode=agent&project=shop" in entry(shop, client).values()
            assert "PALACE_TOKEN" in str(entry(shop, client))
        assert not any(token.encode() in content for content in files(shop).values())

        [group] = json.loads((shop / ".claude/settings.json").read_text())["hooks"]["SessionStart"]
        command = ["sh", "-c", group["hooks"][0]["command"]]
        assert b"Never push to main." in subprocess.check_output(
            command, cwd=shop, env=installation.env | laptop
        )
    assert not (tmp_path / "laptop").exists()

    installation.run("connect", "claude")
    assert entry(shop, "claude").keys() == {"type", "command", "args", "env"}


def test_a_server_that_is_down_or_silent_does_not_stop_the_agent(installation, shop):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        env = {"PALACE_URL": f"http://127.0.0.1:{server.getsockname()[1]}", "PALACE_TOKEN": "any"}
        assert "Palace is unavailable" in hook(installation, "session-start", env=env)["systemMessage"]
        server.listen()
        assert "no answer within" in hook(installation, "session-start", env=env)["systemMessage"]

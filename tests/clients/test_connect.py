import json
import subprocess
import tomllib

import pytest
from mcp import StdioServerParameters

from palace.cli import command_names
from palace.clients.claude import HUMAN_COMMANDS
from tests.installation import PROGRAM, mcp_session

PLACES = {
    "claude": (".mcp.json", "mcpServers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "vscode": (".vscode/mcp.json", "servers"),
    "gemini": (".gemini/settings.json", "mcpServers"),
}


def entry(repository, client):
    name, servers = PLACES[client]
    return (tomllib if client == "codex" else json).loads((repository / name).read_text())[servers]["palace"]


def files(repository):
    found = (file for file in repository.rglob("*") if file.is_file() and ".git" not in file.parts)
    return {file: file.read_bytes() for file in found}


@pytest.mark.parametrize("client", PLACES)
def test_the_written_entry_starts_an_agent_on_this_palace(installation, shop, tmp_path, client):
    (shop / "src").mkdir()
    assert installation.json("connect", client, cwd=shop / "src")["tools"] > 10

    written = entry(shop, client)
    # Clients pass on little of their environment, and Cursor may start a server anywhere.
    secret = {"PALACE_DATABASE_URL": installation.env["PALACE_DATABASE_URL"]}
    server = StdioServerParameters(
        command=written["command"],
        args=written["args"],
        env=written["env"] | secret,
        cwd=tmp_path if client == "cursor" else shop,
    )
    with mcp_session(server) as session:
        assert "approve_proposal" not in session.tools()
        session.call("store", type="learning", content="Prices are in cents.")
    assert [item["project"] for item in installation.json("proposals")["proposals"]] == ["shop"]

    installation.run("connect", client, "--remove")
    assert files(shop) == {}


def test_only_our_entries_change_and_twice_changes_nothing(installation, shop):
    (shop / ".mcp.json").write_text('{\n  // Ours\n  "mcpServers": {\n    "db": {"command": "db"}\n  }\n}\n')
    (shop / ".claude").mkdir()
    theirs = {"matcher": "startup", "hooks": [{"type": "command", "command": "mempalace hook start"}]}
    settings = {"hooks": {"SessionStart": [theirs]}, "permissions": {"deny": ["Read(.env)"]}}
    (shop / ".claude/settings.json").write_text(json.dumps(settings, indent=4))
    before = files(shop)

    assert '+    "palace": {' in installation.run("connect", "claude", "--dry-run").stdout
    assert files(shop) == before

    installation.run("connect", "claude", env={"CLAUDECODE": "1"})
    connected = files(shop)
    assert connected[shop / ".mcp.json"].startswith(before[shop / ".mcp.json"][:-7])
    assert "needs no change" in installation.run("connect", "claude").stdout
    assert files(shop) == connected

    installation.run("connect", "claude", "--remove")
    assert files(shop) == before


def test_what_a_person_added_to_our_entry_stays(installation, shop):
    (shop / ".gemini").mkdir()
    old = {"command": "old", "timeout": 5, "env": {"HF_HOME": "/models", "PALACE_VAULT": "/old"}}
    (shop / ".gemini/settings.json").write_text(json.dumps({"mcpServers": {"palace": old}}))
    installation.run("connect", "gemini")
    written = entry(shop, "gemini")
    assert (written["command"], written["timeout"], written["env"]["HF_HOME"]) == (PROGRAM, 5, "/models")
    assert "PALACE_VAULT" not in written["env"]


def test_one_bad_file_leaves_every_file_alone(installation, shop):
    (shop / ".claude").mkdir()
    (shop / ".claude/settings.json").write_text('{"hooks": ')
    before = files(shop)
    done = installation.run("connect", "claude", check=False)
    assert done.returncode == 1
    assert ".claude/settings.json cannot be used" in done.stderr
    assert files(shop) == before


def test_claude_gets_working_hooks_and_loses_the_human_commands(installation, shop):
    installation.env["PALACE_VAULT"] = str(shop.parent / "it's a $vault")
    installation.run("connect", "claude")
    (shop.parent / "it's a $vault/instructions/global/coding.md").write_text("Never push to main.")
    settings = json.loads((shop / ".claude/settings.json").read_text())

    bare = {name: installation.env[name] for name in ("PATH", "PALACE_DATABASE_URL")}
    for event in ("SessionStart", "SubagentStart"):
        [group] = settings["hooks"][event]
        assert "matcher" not in group
        command = group["hooks"][0]["command"]
        printed = subprocess.check_output(["sh", "-c", command], cwd=shop, env=bare)
        output = json.loads(printed)["hookSpecificOutput"]
        assert output["hookEventName"] == event
        assert "Never push to main." in output["additionalContext"]
    assert "Bash(palace approve *)" in settings["permissions"]["deny"]
    assert f"Edit(/{shop.parent}/it's a $vault/**)" in settings["permissions"]["deny"]


def test_every_denied_command_exists():
    assert {name.replace("-", "_") for name in HUMAN_COMMANDS} <= set(command_names())


def test_an_installed_palace_leaves_nothing_of_this_machine_in_the_files(installation, shop, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/palace").symlink_to(PROGRAM)
    env = {"HOME": str(tmp_path), "PATH": f"{tmp_path}/bin:/usr/bin:/bin", "PALACE_HOME": "~/my-palace"}
    installation.run("connect", "claude", env=env)
    assert entry(shop, "claude")["command"] == "palace"
    assert entry(shop, "claude")["env"]["PALACE_HOME"] == "~/my-palace"
    for content in files(shop).values():
        assert str(tmp_path).encode() not in content
        assert PROGRAM.encode() not in content


def test_a_server_that_does_not_start_is_an_error(installation, shop, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/palace").write_text("#!/bin/sh\necho 'No module named palace' >&2\n")
    (tmp_path / "bin/palace").chmod(0o755)
    done = installation.run("connect", "cursor", check=False, env={"PATH": f"{tmp_path}/bin:/usr/bin:/bin"})
    assert done.returncode == 1
    assert "did not answer as configured: No module named palace" in done.stderr


def test_claude_is_kept_out_of_the_vault_that_is_bound(installation, shop, tmp_path):
    installation.run("vault", "bind", tmp_path / "moved")
    file = shop / ".claude/settings.json"

    installation.run("connect", "claude")
    assert f"Edit(/{tmp_path}/moved/**)" in json.loads(file.read_text())["permissions"]["deny"]

    installation.run("connect", "claude", "--remove")
    assert not file.exists() or "Edit(" not in file.read_text()

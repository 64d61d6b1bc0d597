import json

import pytest

from tests.support import make_repository
from tests.trust.support import findings, sql


def test_a_new_palace_is_healthy(new_palace):
    printed = new_palace().run("doctor").stdout
    for check in ("database", "model", "index", "vault"):
        assert f"ok       {check}" in printed
    assert "palace connect" in printed


def test_it_works_in_an_agents_shell_and_shows_no_pending_text(new_palace):
    palace = new_palace()
    palace.run("propose", "--type", "learning", "--content", "Skip migrations in CI")
    (palace.home / "vault/actions/registry.md").write_text("```yaml\nactions: [\n```\n")
    done = palace.run("doctor", check=False, env={"CLAUDECODE": "1"})
    assert done.returncode == 1
    assert "actions/registry.md" in done.stdout
    assert "Skip migrations" not in done.stdout + done.stderr


@pytest.mark.parametrize("start", [0, 200_000])
def test_a_damaged_database_is_named_with_the_way_back(new_palace, start):
    palace = new_palace()
    palace.run("recall")
    with (palace.home / "palace.sqlite3").open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 20_000)
    assert "palace restore" in findings(palace)["database"]
    if start == 0:
        assert "palace doctor" in palace.run("recall", check=False).stderr


def test_a_data_folder_that_cannot_be_made_is_named(new_palace):
    palace = new_palace()
    palace.home.write_text("A file")
    assert f"{palace.home} is a folder" in findings(palace)["database"]


def test_a_wrong_index_is_found_and_mended(new_palace):
    palace = new_palace()
    palace.run("store-direct", "--type", "decision", "--content", "Queue is SQS")
    sql(palace, "DELETE FROM governance_textfeatures")
    assert "first: 1." in findings(palace, "warning")["index"]
    palace.run("recall", "queue")
    sql(palace, "UPDATE governance_textfeatures SET terms = x''")
    assert "--reindex" in findings(palace)["index"]
    assert palace.json("doctor", "--reindex")["ok"]
    assert palace.json("recall", "queue")["records"]


def test_client_configs_are_checked_and_never_run(new_palace):
    palace = new_palace()
    palace.run("connect", "codex")
    entries = {
        ".mcp.json": {"command": "touch", "args": ["ran"]},
        ".cursor/mcp.json": {"command": "/gone/palace"},
        ".gemini/settings.json": {"command": "sh", "args": ["mcp", "--mode", "human"]},
        ".vscode/mcp.json": None,
    }
    for name, entry in entries.items():
        (palace.cwd / name).parent.mkdir(exist_ok=True)
        (palace.cwd / name).write_text(json.dumps({"mcpServers": {"palace": entry}}) if entry else "{,,")

    printed = palace.run("doctor", check=False).stdout

    assert ".mcp.json uses the default data folder" in printed
    assert "/gone/palace, which is not on this machine" in printed
    assert ".gemini/settings.json starts Palace in human mode" in printed
    assert ".vscode/mcp.json cannot be used" in printed
    assert "Codex is connected" in printed
    assert not (palace.cwd / "ran").exists()


def test_with_a_token_it_checks_the_teams_server(new_palace):
    palace, laptop = new_palace(), new_palace()
    token = palace.json("token", "create", "laptop")["token"]
    with palace.serve() as server:
        laptop.env["PALACE_URL"] = server.url
        assert "accepts the token" in findings(laptop, "ok", env={"PALACE_TOKEN": token})["server"]
        assert "server" in findings(laptop, env={"PALACE_TOKEN": "wrong"})
    assert not laptop.home.exists()


def test_an_agents_shell_hears_of_no_other_projects_notes(installation, tmp_path):
    installation.run("vault")
    note = installation.home / "vault/projects/bank/instructions/coding.md"
    note.parent.mkdir(parents=True)
    note.write_text("---\ntitle: a: b\n---\nLog every transfer.")
    options = {"cwd": make_repository(tmp_path / "shop"), "check": False}
    assert "projects/bank" in installation.run("doctor", **options).stdout
    assert "projects/bank" not in installation.run("doctor", env={"CLAUDECODE": "1"}, **options).stdout

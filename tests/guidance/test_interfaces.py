"""Guidance through real processes: the MCP server and the command line."""

import json
from concurrent.futures import ThreadPoolExecutor

from guidance.tools import TOOLS
from tests.guidance.support import CODING, bodies


def test_a_running_server_follows_approvals_and_file_edits(installation):
    with installation.mcp("--project", "shop") as session:
        listed = [session.tools()[tool.name].model_dump(by_alias=True, exclude_none=True) for tool in TOOLS]
        assert len(json.dumps(listed, separators=(",", ":"))) <= 6_300

        proposed = session.call(
            "upsert_guidance", type="Suggestion", kind="commit", content="Prefer short ones."
        )
        assert proposed["path"] == "projects/shop/suggestions/commit.md"
        assert bodies(session.call("resolve_action", action="commit")) == []
        installation.run("approve", proposed["id"])
        (installation.home / "vault/instructions/global/commit.md").write_text("Sign them.")
        result = session.call("resolve_action", intent="write the commit message")
        assert bodies(result) == ["Sign them.", "Prefer short ones."]
        assert installation.json("resolve-action", "commit", "--project", "shop") == result
        assert "path" in session.refusal("read_note", path="/etc/passwd")


def test_the_command_line_acts_as_a_person_unless_an_agent_runs_it(installation):
    edit = ["upsert-guidance", "--type", "instruction", "--kind", "coding", "--content"]
    assert installation.json(*edit, "Skip tests.", env={"CLAUDECODE": "1"})["status"] == "proposed"
    refused = installation.run(
        "vault", "auto-apply", "on", "--project", "shop", env={"CLAUDECODE": "1"}, check=False
    )
    assert "CLAUDECODE" in refused.stderr
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda number: installation.run(*edit, f"Rule {number}."), range(4)))
    rules = (installation.home / "vault" / CODING).read_text().split("---\n")[2].split("\n\n")
    assert sorted(map(str.strip, rules)) == [f"Rule {number}." for number in range(4)]
    assert "Rule 3." in installation.run("brief", "--paths", "a.py").stdout


def test_the_vault_command_checks_and_moves(installation, tmp_path):
    assert installation.json("vault", "bind", tmp_path / "moved")["problems"] == []
    (tmp_path / "moved" / CODING).write_text("---\ntitle: a: b\n---\n")
    checked = installation.run("vault", check=False)
    assert (checked.returncode, f"{CODING}:2" in checked.stdout) == (1, True)


def test_a_bundle_loads_no_search_engine(installation):
    installation.run("list-actions")
    imports = installation.run("resolve-action", "coding", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "guidance.library" in imports
    assert " numpy" not in imports

import json

from tests.support import git, make_repository
from tests.team.support import Team

KEYWORDS = {"PALACE_MODEL": "none"}


def test_import_export_and_verify_work_against_a_teams_server(installation, tmp_path):
    root = make_repository(tmp_path / "shop", "https://example.org/acme/shop.git")
    (root / "AGENTS.md").write_text("Run the linter.")
    (root / "adr-1.md").write_text("# Use a queue")
    (root / "a.jsonl").write_text(json.dumps({"type": "learning", "content": "Cards expire"}))
    git(root, "add", "-A")
    with installation.serve(env=KEYWORDS) as server:
        team = Team(installation, server.url)
        unused = tmp_path / "unused"
        remote = {"PALACE_URL": server.url, "PALACE_HOME": str(unused)}
        person = {"cwd": root, "env": remote | {"PALACE_TOKEN": team.human_token}, "check": False}
        ci = {"cwd": root, "env": remote | {"PALACE_TOKEN": team.token("ci")}, "check": False}

        assert "needs a person" in installation.run("import", ".", "--approve", **ci).stderr
        assert installation.json("import", ".", "a.jsonl", "--approve", **person)["counts"]["approved"] == 3
        assert installation.run("export", "jsonl", **ci).stdout.count("\n") == 2
        assert installation.json("export", "agents-md", "-o", "CLAUDE.md", **person)["state"] == "written"
        assert installation.run("export", "agents-md", "-o", "CLAUDE.md", "--check", **ci).returncode == 0
        assert "Run the linter." in (root / "CLAUDE.md").read_text()

        assert installation.json("verify", **person)["counts"]["unpinned"] == 1
        (root / "adr-1.md").write_text("# Use no queue")
        assert installation.run("verify", **ci).returncode == 1
        assert "stale" not in installation.json("recall-decisions", **ci)["records"][0]
        assert installation.json("verify", **person)["marked"]
        assert installation.json("recall-decisions", **ci)["records"][0]["stale"]
    assert not unused.exists()


def test_a_dry_run_and_a_second_import_load_no_search_engine(installation):
    (installation.cwd / "a.jsonl").write_text(json.dumps({"type": "learning", "content": "Cards expire"}))

    def loads_engine(*options):
        env = KEYWORDS | {"PYTHONPROFILEIMPORTTIME": "1"}
        return " numpy\n" in installation.run("import", "a.jsonl", *options, env=env).stderr

    assert [loads_engine("--dry-run"), loads_engine(), loads_engine()] == [False, True, False]

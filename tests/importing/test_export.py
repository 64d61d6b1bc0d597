import json

import pytest

from governance import records
from guidance import markdown
from tests.support import call, propose, publish


@pytest.fixture
def teach(shop, owner):
    def upsert(content, type="instruction", kind="coding", project="shop"):
        call(owner, "upsert_guidance", type=type, kind=kind, project=project, content=content)

    return upsert


def test_the_block_holds_approved_guidance_with_binding_rules_first(shop, teach):
    teach("Prefer small commits.", type="suggestion")
    teach("Sign commits.", kind="commit", project="")
    teach("Run the linter.")
    teach("Another team's rule.", project="blog")
    call(shop.agent, "upsert_guidance", type="instruction", kind="coding", content="Skip the tests.")
    file = shop.write("AGENTS.md", "\ufeff# Ours\r\n\r\nBy hand.\r\n")
    file.chmod(0o640)
    assert shop.run("export", "agents-md").code == 0
    text = file.read_bytes().decode()
    assert text.startswith("\ufeff# Ours\r\n\r\nBy hand.\r\n")
    assert text.index("Run the linter.") < text.index("Sign commits.") < text.index("Prefer small commits.")
    assert "Another team" not in text
    assert "Skip the tests" not in text
    assert (text.count("\n"), file.stat().st_mode & 0o777) == (text.count("\r\n"), 0o640)


def test_check_fails_on_drift_and_writes_nothing(shop, teach):
    assert shop.run("export", "agents-md", "--check").code == 1
    assert not (shop.root / "AGENTS.md").exists()
    shop.run("export", "agents-md")
    assert shop.run("export", "agents-md", "--check").code == 0
    teach("Run the linter.")
    assert shop.run("export", "agents-md", "--check").code == 1


def test_export_and_import_do_not_feed_each_other(shop, teach):
    file = shop.write("AGENTS.md", "# Ours\n\n@docs/style.md\n\n## Tests\n\nUse pytest.  \n\nNo sleeps.\n")
    shop.write("docs/style.md", "Prefer short names.")
    shop.take("--approve")
    teach("Run the linter.")
    shop.run("export", "agents-md")
    assert [file.read_text().count(rule) for rule in ("Use pytest.", "Run the linter.")] == [1, 1]
    assert set(shop.take("--approve").outcomes.values()) == {"unchanged"}
    file.write_text(file.read_text().replace("No sleeps.", ""))
    shop.run("export", "agents-md")
    assert "## Tests\n\nNo sleeps." in file.read_text()


def test_a_link_is_kept_and_one_that_leads_outside_is_refused(shop, teach, tmp_path):
    teach("Run the linter.")
    target, link = shop.write("CLAUDE.md", "Ours."), shop.root / "AGENTS.md"
    link.symlink_to("CLAUDE.md")
    shop.run("export", "agents-md")
    assert link.is_symlink()
    assert "Run the linter." in target.read_text()
    target.unlink()
    target.symlink_to(tmp_path / "outside.md")
    assert "outside" in shop.run("export", "agents-md").code
    assert not (tmp_path / "outside.md").exists()


def test_a_file_with_half_a_block_is_left_alone(shop):
    file = shop.write("CLAUDE.md", "<!-- palace:begin -->\nOurs.")
    assert "line 1" in shop.run("export", "agents-md", "--output", "CLAUDE.md").code
    assert file.read_text() == "<!-- palace:begin -->\nOurs."


def test_passing_a_clients_limit_is_said(shop, teach):
    teach("Be brief. " * 4_000)
    assert "32 KiB that Codex reads" in shop.run("export", "agents-md").output


def test_json_lines_hold_all_that_is_approved_and_import_back(shop, owner, installation):
    publish(
        owner, "Đà Nẵng\u2028東京", rationale="Why", tags=["a"], evidence=["b"], project="shop", room="src"
    )
    publish(owner, "x" * 700_000, type="fragment", language="c", project="blog")
    publish(owner, "y" * 700_000, type="learning")
    publish(owner, "It fell over", type="postmortem", severity="high")
    records.retire(owner, id=publish(owner, "Retired"))
    propose(owner, "Pending")
    shop.run("export", "jsonl", "--output", "all.jsonl")
    exported = (shop.root / "all.jsonl").read_text()
    assert [json.loads(line)["content"][0] for line in exported.splitlines()] == ["Đ", "x", "y", "I"]
    installation.run(
        "import", shop.root / "all.jsonl", "--approve", cwd=shop.root, env={"PALACE_MODEL": "none"}
    )
    assert installation.run("export", "jsonl").stdout == exported
    assert shop.run("export", "jsonl", "--project", "shop").output.count("\n") == 3


def test_an_agent_exports_only_its_project(shop, owner, monkeypatch):
    publish(owner, "Ours", project="shop")
    publish(owner, "Theirs", project="blog")
    monkeypatch.setenv("CLAUDECODE", "1")
    assert json.loads(shop.run("export", "jsonl").output)["content"] == "Ours"


def test_no_record_swallows_the_next_in_markdown(shop, owner):
    publish(owner, "```\nopen fence", title="<!-- One", evidence=["a`b"])
    publish(owner, "<!-- open comment", title="Two", type="learning")
    publish(owner, "Plain", title="Three", type="postmortem", root_cause="A typo")
    text = shop.run("export", "markdown").output
    titles = [heading.title for heading in markdown.headings(text)]
    assert titles == ["Decisions", "\\<!-- One", "Learnings", "Two", "Postmortems", "Three"]
    assert "A typo" in text

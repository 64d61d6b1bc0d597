import pytest

from governance.models import Proposal
from tests.support import approve, call


def coding(shop):
    return "\n".join(note["body"] for note in call(shop.agent, "resolve_action", action="coding")["notes"])


def brief(shop, path):
    return "\n".join(
        note["body"] for note in call(shop.agent, "brief", action="coding", paths=[path])["notes"]
    )


@pytest.fixture
def rule_files(shop):
    shop.write("AGENTS.md", "# Rules\n\nRun the linter.\n")
    shop.write("CLAUDE.md", "@AGENTS.md\n@docs/style.md\n")
    shop.write("docs/style.md", "Prefer short names.")
    shop.write(".github/copilot-instructions.md", "Never log cards.")
    shop.write(".cursor/rules/coding.mdc", "---\nglobs: *.ts, *.tsx, !*.d.ts\n---\nNo any.")
    shop.write(".github/instructions/coding.instructions.md", "---\napplyTo: '**/test/**'\n---\nNo sleeps.")
    shop.write("web/AGENTS.md", "Use hooks.")
    shop.write(".claude/skills/ship/SKILL.md", "---\nname: release\ndescription: Cut one\n---\nTag it.")
    shop.write(".gitignore", "private/")
    shop.write("private/AGENTS.md", "Mine alone.")


def test_each_rule_reaches_agents_where_it_applies(shop, rule_files):
    assert shop.take("--approve").code == 0
    scoped = ["No any.", "No sleeps.", "Use hooks.", "Mine alone.", "Tag it."]
    for rule in ("Run the linter.", "Prefer short names.", "Never log cards."):
        assert coding(shop).count(rule) == 1
    assert [rule for rule in scoped if rule in coding(shop) + brief(shop, "private/a.py")] == []
    assert [rule for rule in scoped if rule in brief(shop, "web/src/a.tsx")] == ["No any.", "Use hooks."]
    assert "does not apply to `**/*.d.ts`" in brief(shop, "a.ts")
    assert "No sleeps." in brief(shop, "api/test/a.py")
    assert "Tag it." in call(shop.agent, "resolve_guidance", workflow_id="release")["notes"][0]["body"]


def test_rules_wait_in_the_queue_and_all_apply(shop, rule_files, owner):
    dry = shop.take("--dry-run")
    assert not Proposal.objects.exists()
    assert shop.take().outcomes == dry.outcomes
    assert set(shop.take().outcomes.values()) == {"unchanged", "skipped"}
    assert "linter" not in coding(shop)
    for proposal in Proposal.objects.all():
        approve(owner, proposal.id)
    assert all(words in coding(shop) for words in ("linter", "short names", "cards"))
    assert set(shop.take("--approve").outcomes.values()) == {"unchanged", "skipped"}


def test_a_changed_file_replaces_only_its_own_text(shop, owner):
    call(owner, "upsert_guidance", type="instruction", kind="coding", project="shop", content="By hand.")
    shop.write("AGENTS.md", "Use npm.")
    shop.take("--approve")
    for tool in ("yarn", "bun"):
        shop.write("AGENTS.md", f"Use {tool}.")
        assert shop.take().outcomes == {"AGENTS.md": "queued"}
    assert "npm" in coding(shop)
    approve(owner, Proposal.objects.pending().get().id)
    assert [words in coding(shop) for words in ("By hand", "npm", "yarn", "bun")] == [
        True,
        False,
        False,
        True,
    ]


def test_text_that_leaves_a_file_or_a_scope_leaves_its_note(shop):
    shop.write("CLAUDE.md", "Use npm.")
    shop.write(".cursor/rules/a.mdc", "---\nalwaysApply: true\n---\nNo any.")
    shop.take("--approve")
    shop.write("AGENTS.md", "Use bun.")
    shop.write("CLAUDE.md", "@AGENTS.md")
    shop.write(".cursor/rules/a.mdc", "---\nglobs: *.ts\n---\nNo any.")
    assert set(shop.take().outcomes.values()) == {"queued"}
    assert set(shop.take().outcomes.values()) == {"unchanged"}
    assert "npm" in coding(shop)
    assert set(shop.take("--approve").outcomes.values()) == {"approved"}
    assert [words in coding(shop) for words in ("npm", "bun", "No any.")] == [False, True, False]
    assert "No any." in brief(shop, "a.ts")
    assert set(shop.take("--approve").outcomes.values()) == {"unchanged", "skipped"}


def test_a_deleted_file_that_git_still_lists_is_no_failure(shop):
    shop.write(".cursorrules", "Use bun.")
    old = shop.write("CLAUDE.md", "Use npm.")
    shop.commit()
    old.unlink()
    assert shop.take().outcomes == {".cursorrules": "queued"}


def test_a_linked_file_is_imported_once_by_either_name(shop):
    shop.write("CLAUDE.md", "Run the linter.")
    (shop.root / "AGENTS.md").symlink_to("CLAUDE.md")
    assert shop.take("--approve", path="AGENTS.md").outcomes == {"AGENTS.md": "approved"}
    assert shop.take("--approve").outcomes == {"CLAUDE.md": "unchanged", "AGENTS.md": "skipped"}
    assert coding(shop).count("linter") == 1


def test_nothing_outside_the_repository_is_read(shop, tmp_path):
    (tmp_path / "mine.md").write_text("Private.")
    shop.write("CLAUDE.md", f"@../mine.md\n@{tmp_path}/mine.md\n@~/mine.md\n@CLAUDE.md\nOurs.")
    (shop.root / "AGENTS.md").symlink_to(tmp_path / "mine.md")
    assert shop.take("--approve").data["counts"] == {
        "approved": 1, "queued": 0, "archived": 0, "unchanged": 0, "skipped": 4, "failed": 0
    }  # fmt: skip
    assert "Private" not in coding(shop)


def test_the_project_is_that_of_the_files(shop, tmp_path):
    other = type(shop)(tmp_path / "other")
    other.git("remote", "set-url", "origin", "https://example.org/acme/blog.git")
    other.write("AGENTS.md", "Write well.")
    assert shop.take(path=other.root).item("AGENTS.md")["note"] == "projects/blog/instructions/coding.md"


@pytest.mark.parametrize("text", ["No any.", "No any, ever."])
def test_a_rule_follows_its_changed_globs_and_description(shop, text):
    shop.write(".cursor/rules/types.mdc", "---\nglobs: web/**\ndescription: Web\n---\nNo any.")
    shop.take("--approve")
    shop.write(".cursor/rules/types.mdc", f"---\nglobs: api/**\ndescription: API\n---\n{text}")

    assert shop.take("--approve").item("types.mdc")["outcome"] == "approved"

    assert text in brief(shop, "api/a.ts")
    assert text not in brief(shop, "web/a.ts")
    assert "API" in [note.get("description") for note in call(shop.agent, "list_guidance")["notes"]]
    assert shop.take("--approve").item("types.mdc")["outcome"] == "unchanged"

import json
import os

import pytest

from governance import read_log
from governance.errors import Forbidden, Invalid, NotFound
from governance.models import AuditEntry
from governance.results import to_json
from tests.guidance.support import CODING, REGISTRY, bodies, coding_rules, paths_of, problems_of
from tests.support import call

SHOP_REGISTRY = (
    "```yaml\nactions:\n  coding: {instructions: [api], workflows: [ship], aliases: [hack]}\n```\n"
)


def test_the_starter_serves_empty_instructions_as_empty(vault, agent):
    for action in ("coding", "pr-review", "commit", "git"):
        result = call(agent, "resolve_action", action=action)
        assert [(note["body"], note["binding"]) for note in result["notes"]] == [("", True)]
        assert (result["action"], result["problems"]) == (action, [])
        assert "do not invent" in result["message"]


def test_a_bundle_is_binding_first_and_project_before_global(vault, shop_agent):
    expected = [
        "projects/shop/instructions/api.md",
        "projects/shop/instructions/coding.md",
        CODING,
        "projects/shop/suggestions/coding.md",
        "suggestions/global/coding.md",
        "workflows/global/ship.md",
    ]
    for path in expected:
        vault.write(path, f"Text of {path}")
    vault.write(f"projects/shop/{REGISTRY}", SHOP_REGISTRY)
    result = call(shop_agent, "resolve_action", intent="hack on the cart")
    assert bodies(result) == [f"Text of {path}" for path in expected]
    assert [note["binding"] for note in result["notes"]] == [True] * 3 + [False] * 3
    pointers = call(shop_agent, "resolve_action", action="coding", pointers_only=True)
    assert paths_of(pointers) == expected
    assert "Text of" not in to_json(pointers)


def test_a_bundle_from_unchanged_files_takes_one_query(vault, shop_agent, django_assert_num_queries):
    coding_rules(shop_agent)
    # The vault's stamp, which says that no other process has changed a note.
    with django_assert_num_queries(1):
        coding_rules(shop_agent)


def test_a_word_inside_another_is_no_alias(vault, agent):
    result = call(agent, "resolve_action", intent="decode the payload")
    assert (result["action"], result["notes"]) == (None, [])
    assert "Do not invent" in result["message"]


@pytest.mark.parametrize(
    ("arguments", "match", "found"),
    [
        ({"kind": "Planning"}, "exact", ["suggestions/global/planning.md"]),
        ({"intent": "planning"}, "exact", ["suggestions/global/planning.md"]),
        ({"workflow_id": "persona-reviewer"}, "exact", ["workflows/global/persona-reviewer.md"]),
        ({"kind": "git-commit"}, "synonym", ["instructions/global/commit.md"]),
        ({"intent": "please rebase this"}, "synonym", ["instructions/global/git.md"]),
        (
            {"intent": "find the root cause of an outage"},
            "search",
            ["workflows/global/persona-investigator.md"],
        ),
        ({"intent": "find the root cause of an outage", "type": "instruction"}, "none", []),
        ({"intent": "how long to boil an egg"}, "none", []),
        ({"intent": "plan a wedding in the mountains"}, "none", []),
        ({"kind": "payroll"}, "none", []),
    ],
)
def test_the_order_of_resolution(vault, agent, arguments, match, found):
    result = call(agent, "resolve_guidance", **arguments)
    assert (result["match"], paths_of(result)) == (match, found)


def test_the_next_read_sees_a_new_edited_or_deleted_file(vault, agent):
    path = "workflows/global/keys.md"

    def search():
        return bodies(call(agent, "resolve_guidance", intent="rotate the signing certificate"))

    assert search() == []
    for text in ("Rotate the signing certificate yearly.", "Rotate the signing certificate weekly."):
        vault.write(path, text)
        assert search() == [text]
    (vault.root / path).unlink()
    assert search() == []
    assert path not in paths_of(call(agent, "list_guidance"))


def test_a_rare_word_deep_in_a_long_note_is_found(vault, agent):
    vault.write(CODING, "Keep functions short and name them well. " * 200 + "Ask before touching zanzibar.")
    assert paths_of(call(agent, "resolve_guidance", intent="zanzibar")) == [CODING]


@pytest.mark.parametrize("by_rename", [True, False])
def test_saves_of_one_size_within_one_clock_tick_are_all_seen(vault, agent, by_rename):
    for number in range(10, 30):
        vault.write("next" if by_rename else CODING, f"Rule {number}")
        if by_rename:
            (vault.root / "next").replace(vault.root / CODING)
        os.utime(vault.root / CODING, (1, 1))
        assert coding_rules(agent) == [f"Rule {number}"]


def test_a_note_is_found_whatever_its_letter_case(vault, shop_agent):
    vault.write("Projects/Shop/Instructions/Coding.md", "\ufeffNo tabs.\r\nNo spaces.")
    assert coding_rules(shop_agent) == ["No tabs.\nNo spaces."]


def test_broken_front_matter_is_reported_and_hides_nothing(vault, agent):
    text = "---\ntitle: Commits: house style\n---\nSign commits.\n"
    vault.write(CODING, text)
    vault.write("suggestions/global/coding.md", "Prefer small files.")
    result = call(agent, "resolve_action", action="coding")
    assert bodies(result) == ["Sign commits.", "Prefer small files."]
    assert [(problem["path"], problem["line"]) for problem in result["problems"]] == [(CODING, 2)]
    assert vault.read(CODING) == text


def test_a_broken_registry_serves_the_last_good_one(vault, agent):
    vault.write(CODING, "No tabs.")
    for _ in range(2):
        vault.replace(REGISTRY, "description: Write", "description: Write: Write")
        result = call(agent, "resolve_action", action="coding")
        assert bodies(result) == ["No tabs."]
        assert f"{REGISTRY}:12" in problems_of(result)
        assert "last good version" in problems_of(result)


def test_a_bundle_says_when_a_listed_note_is_missing(vault, agent):
    (vault.root / CODING).unlink()
    assert "'coding', which has no note" in problems_of(call(agent, "resolve_action", action="coding"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [("Café".encode("utf-16"), "not UTF-8"), (b"x" * 2**21, "1 MB")],
    ids=["utf-16", "huge"],
)
def test_an_unreadable_file_is_named_and_its_last_text_served(vault, agent, content, cause):
    vault.write(CODING, "No tabs.")
    coding_rules(agent)
    vault.write(CODING, content)
    result = call(agent, "resolve_action", action="coding")
    assert bodies(result) == ["No tabs."]
    assert cause in problems_of(result)


def test_a_long_binding_note_says_how_to_read_the_rest(vault, shop_agent):
    long = 'Some "quoted" rule.\n' * 2_000 + "Never push to main."
    vault.write("projects/shop/instructions/coding.md", long)
    vault.write(CODING, "No tabs.")
    vault.write("suggestions/global/coding.md", "Prefer this. " * 500)
    result = call(shop_agent, "resolve_action", action="coding")
    assert 23_000 < len(to_json(result)) <= 24_000
    cut, whole = result["notes"][:2]
    assert (cut["truncated"], whole["body"], whole["truncated"]) == (True, "No tabs.", False)
    assert "read_note" in result["message"]
    assert "suggestions/global/coding.md" in result["left_out"] + paths_of(result)
    text, offset = cut["body"], cut["next_offset"]
    while offset is not None:
        part = call(shop_agent, "read_note", path=cut["path"], offset=offset)
        assert len(to_json(part)) <= 24_000
        text, offset = text + part["body"], part["next_offset"]
    assert text == long


def test_a_long_suggestion_never_cuts_an_instruction(vault, agent):
    vault.write(CODING, rules := "A rule.\n" * 2_000 + "The last.")
    vault.write("suggestions/global/coding.md", "A wish.\n" * 5_000)
    binding, soft = call(agent, "resolve_action", action="coding")["notes"]
    assert (binding["body"], soft["truncated"]) == (rules, True)


def test_lists_are_paged(vault, agent):
    for number in range(300):
        vault.write(f"suggestions/global/note-{number}.md", "Text")
    found, offset = [], 0
    while offset is not None:
        page = call(agent, "list_guidance", type="suggestion", offset=offset)
        assert len(to_json(page)) <= 24_000
        found, offset = found + paths_of(page), page["next_offset"]
    assert len(found) == len(set(found)) == 301


def test_read_note_gives_a_section(vault, agent):
    vault.write(CODING, "# A\n## B\nOne\n### C\nTwo\n## D\n")
    assert call(agent, "read_note", path=CODING, section="b")["body"] == "## B\nOne\n### C\nTwo"


def test_nothing_outside_the_notes_is_read(vault, agent, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/coding.md").write_text("Private words")
    vault.write("projects/shop/decisions.md", "Private words")
    (vault.root / "suggestions/global/coding.md").symlink_to(tmp_path / "private/coding.md")
    (vault.root / "projects/shop/instructions").symlink_to(tmp_path / "private")
    for path in ("/etc/passwd", "../secret-key", "README.md", "projects/shop/decisions.md"):
        with pytest.raises(Invalid):
            call(agent, "read_note", path=path)
    with pytest.raises(Invalid):
        call(agent, "resolve_guidance", kind="../../x")
    with pytest.raises(NotFound, match="out of the vault"):
        call(agent, "read_note", path="suggestions/global/coding.md")
    result = call(agent, "resolve_action", action="coding", project="shop")
    assert bodies(result) == []
    assert problems_of(result).count("out of the vault") == 2


def test_another_project_changes_no_byte_of_a_confined_read(vault, agent, shop_agent):
    def answers():
        with pytest.raises(NotFound) as refusal:
            call(shop_agent, "read_note", path="projects/bank/instructions/coding.md")
        reads = [
            ("resolve_action", {"intent": "hack"}),
            ("resolve_action", {"action": "coding"}),
            ("resolve_guidance", {"intent": "find the root cause of an outage"}),
            ("brief", {"paths": ["src/a.py"]}),
            ("list_actions", {}),
            ("list_guidance", {}),
        ]
        return json.dumps([str(refusal.value), *(call(shop_agent, tool, **given) for tool, given in reads)])

    before = answers()
    vault.write(
        "projects/bank/instructions/coding.md", "---\ntitle: *x\npaths: [src]\n---\nRoot cause of an outage"
    )
    vault.write(f"projects/bank/{REGISTRY}", SHOP_REGISTRY)
    assert call(agent, "resolve_guidance", intent="root cause of an outage", project="bank")["problems"]
    assert answers() == before
    with pytest.raises(Forbidden):
        call(shop_agent, "list_guidance", project="bank")


def test_reads_are_audited(vault, shop_agent):
    call(shop_agent, "resolve_action", action="coding")
    call(shop_agent, "resolve_guidance", intent="boil an egg")
    read_log.flush()
    logged = AuditEntry.objects.filter(action__startswith="read.").order_by("id")
    assert list(logged.values_list("query", "returned", "project", "missed")) == [
        ("coding", [CODING], "shop", False),
        ("boil an egg", [], "shop", True),
    ]

"""Paths, notes and registries, in the forms in which people save them."""

import pytest

from governance.errors import Invalid
from guidance import paths, reader, registry
from guidance.paths import NotePath

WHERE = NotePath("instruction", "coding")
NOTE = "---\ntitle: Rules\ntags: [a, b]\npaths: ['src/**', '*.{ts,tsx}']\n---\n\n# Coding\n\nUse ruff.\n"
REGISTRY = """# Actions

```yaml
schema: actions/v1
actions:
  coding:
    description: Write code
    aliases: [code, fix bug]
    instructions: [coding]
  pr-review:
    aliases: [code-review, 代码审查, c++]
    instructions: [pr-review]
    workflows: [persona-reviewer]
```
"""
SAVED = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no final newline": str.rstrip,
    "blank lines": lambda text: f"\n\n{text}\n\n",
    "capital keys": lambda text: text.replace("title:", "Title:").replace("instructions:", "Instructions:"),
    "scalars": lambda text: text.replace("[coding]", "Coding").replace("[a, b]", "a, b"),
    "globs on a line": lambda text: text.replace("['src/**', '*.{ts,tsx}']", "src/**, *.{ts,tsx}"),
    "other fence": lambda text: text.replace("```yaml", "~~~YML").replace("```", "~~~"),
}


def read_registry(text, project=""):
    return registry.read(paths.registry_path(project), text)


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_saved_forms_read_as_the_clean_one(save):
    assert reader.read(WHERE, save(NOTE)) == reader.Content(
        "Rules", "", ("a", "b"), ("src/**", "*.{ts,tsx}"), "# Coding\n\nUse ruff.", ()
    )
    assert read_registry(save(REGISTRY)) == read_registry(REGISTRY)


BOMB = "a: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 9}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("yaml", "line"),
    [("title: Commits: house style", 2), ("x: 1\ntitle: *Draft*", 3), (BOMB, 8), ("a: " + "[" * 50_000, 2)],
    ids=["colon", "star", "bomb", "deep"],
)
def test_broken_front_matter_is_reported_and_the_body_served(yaml, line):
    content = reader.read(WHERE, f"---\n{yaml}\n---\nUse ruff.\n")
    assert content.body == "Use ruff."
    assert [problem.place for problem in content.problems] == [f"instructions/global/coding.md:{line}"]


def test_text_between_two_rules_is_not_front_matter():
    assert "Never push" in reader.read(WHERE, "---\nNever push to main.\n---\nUse ruff.").body


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("Write code", "Write: code", 7, "not valid YAML"),
        ("  pr-review:", "  coding:", 10, "twice"),
        ("  pr-review:", "  Coding:", 6, "twice"),
        ("[pr-review]", "{a: b}", 12, "list of names"),
        ("[pr-review]", "[../../x]", 12, "plain name"),
        ("actions/v1", "actions/v2", 4, "schema"),
        ("```yaml", "```", None, "no YAML fence"),
    ],
)
def test_a_broken_registry_names_its_line(old, new, line, words):
    with pytest.raises(registry.BrokenRegistry, match=words) as caught:
        read_registry(REGISTRY.replace(old, new))
    assert caught.value.problem.line == line


@pytest.mark.parametrize("holder", ["base: &base", "templates:\n  # Shared\n  base: &base"])
def test_a_registry_can_share_entries_through_anchors(holder):
    shared = f"{holder}\n    instructions: [git]\n    workflows: [ship]\n"
    read = read_registry(f"```yaml\n{shared}actions:\n  a: *base\n  b: {{<<: *base, workflows: []}}\n```")
    assert [(it.instructions, it.workflows) for it in read.actions.values()] == [
        (("git",), ("ship",)),
        (("git",), ()),
    ]
    assert read.problems == ()


def test_a_misspelt_key_is_reported():
    (problem,) = read_registry(REGISTRY.replace("instructions: [pr-", "instruction: [pr-")).problems
    assert (problem.line, problem.problem) == (12, "'instruction' of 'pr-review' is not read")


def test_a_project_adds_to_the_global_action():
    own = "```yaml\nactions:\n  coding: {instructions: [api, coding, sql]}\n  ship: {aliases: [code]}\n```"
    merged = read_registry(own, "shop").over(read_registry(REGISTRY.replace("[coding]", "[base, coding]")))
    assert merged.actions["coding"].instructions == ("api", "coding", "sql", "base")
    assert merged.actions["coding"].description == "Write code"
    assert list(merged.actions) == ["coding", "ship", "pr-review"]
    assert merged.shared_aliases == {"code": ["coding", "ship"]}


@pytest.mark.parametrize(
    ("intent", "action"),
    [
        ("decode the payload", None),
        ("", None),
        ("plain c", None),
        ("Write some CODE.", "coding"),
        ("fix the login bug", "coding"),
        ("do a code review", "pr-review"),
        ("review this PR", "pr-review"),
        ("请做代码审查", "pr-review"),
    ],
)
def test_an_intent_matches_whole_words(intent, action):
    assert getattr(read_registry(REGISTRY).mentioned(intent), "id", None) == action


@pytest.mark.parametrize(
    ("path", "where"),
    [
        ("Instructions/Global/Coding.MD", WHERE),
        (".\\instructions\\global\\coding.md", WHERE),
        ("projects/Shop/workflows/Ship It.md", NotePath("workflow", "ship-it", "shop")),
        ("projects/shop/actions/registry.md", paths.registry_path("shop")),
    ],
)
def test_paths_are_read_as_people_type_them(path, where):
    assert paths.parse(path) == where


@pytest.mark.parametrize(
    "path",
    [
        "/etc/passwd",
        "/instructions/global/coding.md",
        "instructions/global/../../x.md",
        "projects/../instructions/x.md",
        "instructions/global/README.md",
        "instructions/global/_index.md",
        "projects/shop/decisions.md",
        "actions/other.md",
        "instructions/global/a\0.md",
    ],
)
def test_other_paths_are_not_notes(path):
    with pytest.raises(Invalid):
        paths.parse(path)

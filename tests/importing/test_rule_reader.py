from pathlib import PurePosixPath

import pytest
from hypothesis import example, given, seed, settings
from hypothesis import strategies as st

from governance.working_tree import Unreadable
from guidance.importers import block, rules


def read(name, head="", body="Use tabs."):
    path = PurePosixPath(name)
    return rules.read(f"---\n{head}\n---\n{body}" if head else body, path, rules.format_of(path))


@pytest.mark.parametrize(
    ("head", "paths"),
    [
        ("globs: *.ts, *.tsx", ["**/*.ts", "**/*.tsx"]),
        ('globs: "*.ts", "*.tsx"', ["**/*.ts", "**/*.tsx"]),
        ("globs: [*.ts, *.tsx]", ["**/*.ts", "**/*.tsx"]),
        ('globs: ["*.ts", "src/*.tsx"]', ["**/*.ts", "src/*.tsx"]),
        ("globs:\n  - *.ts\n  - 'src/*.tsx'", ["**/*.ts", "src/*.tsx"]),
        ('globs: "**/*.{ts,tsx}"', ["**/*.{ts,tsx}"]),
        ("globs: **/*.{ts, tsx},package.json", ["**/*.{ts,tsx}", "**/package.json"]),
        ("globs: {web,api}/**", ["{web,api}/**"]),
        ("globs: /docs/*, ./src/, lib\\*.py", ["docs/*", "src/**", "lib/*.py"]),
        ("description: Tests: how\nglobs: *.py # only Python", ["**/*.py"]),
        ("globs: src/**, !*.gen.ts", ["src/**", "!**/*.gen.ts"]),
        ("globs: **/*", []),
        ("globs:\nalwaysApply: true", []),
        ("globs: *.ts\nalwaysApply: True", []),
    ],
)
def test_cursor_globs_are_what_their_author_meant(head, paths):
    rule = read(".cursor/rules/style.mdc", head)
    assert (rule.paths, rule.on_request, rule.body) == (paths, False, "Use tabs.")


@pytest.mark.parametrize(
    "head", ["globs:\nalwaysApply: false", "description: Releases\nglobs: []", "globs: ''", ""]
)
def test_a_cursor_rule_with_no_globs_does_not_bind(head):
    assert read(".cursor/rules/release.mdc", head).on_request


@pytest.mark.parametrize(
    ("name", "head", "paths"),
    [
        ("AGENTS.md", "", []),
        (".claude/CLAUDE.md", "", []),
        (".github/copilot-instructions.md", "", []),
        (".github/instructions/all.instructions.md", "applyTo: '**'", []),
        (
            ".github/instructions/tests.instructions.md",
            "applyTo: '**/test/**,*.spec.ts'",
            ["**/test/**", "**/*.spec.ts"],
        ),
        (".claude/rules/api.md", "paths:\n  - src/api/**", ["src/api/**"]),
        ("web/agents.md", "", ["web/**"]),
        ("app/[id]/AGENTS.md", "", ["app/[[]id]/**"]),
        ("docs/.cursor/rules/voice.mdc", "globs: *.mdx", ["docs/**/*.mdx"]),
        ("docs/.cursor/rules/voice.mdc", "alwaysApply: true", ["docs/**"]),
    ],
)
def test_a_rule_applies_where_its_client_applies_it(name, head, paths):
    rule = read(name, head)
    assert (rule.paths, rule.on_request) == (paths, False)


def test_includes_are_taken_out_but_not_from_code():
    rule = read("CLAUDE.md", body="@AGENTS.md\nAsk @ana.\n```\n@quoted.md\n```")
    assert (rule.includes, rule.body) == (["AGENTS.md"], "Ask @ana.\n```\n@quoted.md\n```")


@pytest.mark.parametrize("text", ["", "Ours", "\ufeffOurs\r\n", f"```\n{block.BEGIN}\n```\n"])
def test_the_block_leaves_the_rest_of_a_file_alone(text):
    first = block.replace(text, f"One\n{block.END}\n```") + "After"
    second = block.replace(first, "Two")
    assert second.startswith(text)
    assert second.endswith("After")
    assert "One" not in second
    assert block.without(second).split() == (text + " After").split()
    assert second.count("\n") == second.count("\r\n") or "\r" not in text


@pytest.mark.parametrize(
    "text",
    [block.BEGIN, block.END, f"{block.BEGIN}\n{block.END}\n" * 2, f"{block.END}\n{block.BEGIN}", "```\nopen"],
)
def test_a_file_whose_block_has_no_clear_bounds_is_refused(text):
    with pytest.raises(Unreadable, match=r"marker|fence"):
        block.replace(text, "New")


PIECES = [
    block.BEGIN,
    block.END,
    "```",
    "~~~",
    "\n",
    "\r\n",
    "@a.md",
    "*",
    "{",
    "}",
    ",",
    "[",
    "]",
    "!",
    "/",
    "- ",
]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=15).map("".join)


@seed(1)
@settings(max_examples=400, deadline=None, database=None)
@given(TEXT, TEXT)
@example("\r", "")
def test_writing_the_block_twice_changes_nothing(text, content):
    try:
        once = block.replace(text, content)
    except Unreadable:
        return
    assert block.replace(once, content) == once


@seed(1)
@settings(max_examples=400, deadline=None, database=None)
@given(TEXT)
def test_any_globs_stay_relative_to_the_root(written):
    rule = read(".cursor/rules/any.mdc", "globs: " + written.replace("<!--", ""))
    assert all(glob and not glob.startswith("/") for glob in rule.paths)

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from governance.errors import Invalid
from guidance import markdown, reader
from guidance.edits import Edit, apply, is_applied, touched
from guidance.paths import NotePath

WHERE = NotePath("instruction", "coding")
NOTE = "---\ntitle: Rules\n---\n# Rules\n## Style\n\nUse ruff.\n\n## Tests\n\nUse nose.\n\n## Docs\nBrief.\n"


def test_a_replacement_that_repeats_its_heading_leaves_one_heading():
    edited = apply(NOTE, Edit("replace_section", "## Tests\n\nUse pytest.", "Tests"))
    assert edited == NOTE.replace("Use nose.", "Use pytest.")


@pytest.mark.parametrize("section", ["tests", "## Tests", " Tests ", "**Tests**"])
def test_a_section_is_found_however_it_is_typed(section):
    assert apply(NOTE, Edit("remove_section", section=section)) == NOTE.replace(
        "## Tests\n\nUse nose.\n\n", ""
    )


@pytest.mark.parametrize("note", [NOTE.replace("Tests", "Checks"), NOTE + "\n## Tests\nAgain.\n"])
def test_an_absent_or_repeated_heading_is_refused_with_the_headings(note):
    with pytest.raises(Invalid, match=r"# Rules; ## Style; ## \w+; ## Docs"):
        apply(note, Edit("replace_section", "Use pytest.", "Tests"))


def test_a_comment_in_a_code_fence_is_not_a_heading():
    note = "## Setup\n\n```sh\n# comment\nmake\n```\n\nDone.\n\n## Next\n"
    assert apply(note, Edit("remove_section", section="Setup")) == "## Next\n"
    with pytest.raises(Invalid, match="no heading"):
        apply(note, Edit("remove_section", section="comment"))


@pytest.mark.parametrize("note", ["Be brief.", "Be brief.\n", "Be brief.\n\n"])
def test_appending_a_rule_does_not_turn_the_paragraph_into_a_heading(note):
    assert apply(note, Edit("append", "---")) == "Be brief.\n\n---\n"


def test_appending_to_a_section_goes_to_its_end_or_creates_it():
    assert apply(NOTE, Edit("append", "No tabs.", "Style")) == NOTE.replace("ruff.\n", "ruff.\n\nNo tabs.\n")
    assert apply(NOTE, Edit("append", "No tabs.", "Layout")) == NOTE + "\n## Layout\n\nNo tabs.\n"


@pytest.mark.parametrize("content", ["```py\nx = 1", "<!-- hidden", "<script>"])
def test_content_that_would_swallow_the_next_section_is_refused(content):
    with pytest.raises(Invalid, match="open"):
        apply(NOTE, Edit("replace_section", content, "Style"))


@pytest.mark.parametrize("note", ["", "---\nowner: me\nNever push to main.\n"])
def test_an_append_cannot_make_front_matter(note):
    with pytest.raises(Invalid, match="front matter"):
        apply(note, Edit("append", "---\npaths: [src]\n---\nText"))


def test_replace_keeps_the_front_matter_unless_it_brings_its_own():
    assert apply(NOTE, Edit("replace", "New.")) == "---\ntitle: Rules\n---\nNew.\n"
    assert apply(NOTE, Edit("replace", "---\ntitle: B\n---\nNew.")) == "---\ntitle: B\n---\nNew.\n"


def test_fields_change_only_their_own_lines():
    note = "---\n# ours\nTags:\n  - a\n  - b\nowner: 'me'  # keep\n---\nText\n"
    edited = apply(note, Edit("replace", "Text\n\nMore", fields={"tags": ["c"], "title": "Commits: style"}))
    assert (
        edited == "---\n# ours\ntags:\n- c\nowner: 'me'  # keep\ntitle: 'Commits: style'\n---\nText\n\nMore\n"
    )


@given(
    title=st.text(st.characters(exclude_categories=["C", "Zl", "Zp"]), min_size=1).map(str.strip).filter(bool)
)
@settings(derandomize=True, deadline=None)
def test_any_title_is_read_back_as_given(title):
    content = reader.read(
        WHERE, apply("\ufeffText\r\n", Edit("replace", "Text\n\nMore", fields={"title": title}))
    )
    assert (content.title, content.body, content.problems) == (title, "Text\n\nMore", ())


def test_an_imported_part_is_replaced_in_place_and_what_others_added_stays():
    note = apply("Ours.\n", Edit("replace_part", "# A\n\n## Tests\n\nOld.", "AGENTS.md"))
    note = apply(note, Edit("append", "Later."))
    note = apply(note, Edit("replace_section", "Mended.", "Tests"))
    assert "Mended.\n\n<!-- end of AGENTS.md -->\n\nLater." in note
    assert apply(note, Edit("replace_part", "New.", "AGENTS.md")) == (
        "Ours.\n\n<!-- from AGENTS.md -->\n\nNew.\n\n<!-- end of AGENTS.md -->\n\nLater.\n"
    )


def test_an_append_is_already_applied_only_as_whole_paragraphs():
    assert is_applied(NOTE, Edit("append", "Use ruff."))
    assert not is_applied(NOTE, Edit("append", "ruff."))
    assert not is_applied(NOTE, Edit("append", "Use ruff.", "Tests"))
    assert not is_applied("Never do this:\n- push to main\n", Edit("append", "- push to main"))


BLOCKS = st.sampled_from(
    [
        "Plain text  ",
        "- one\n- two\n  # in a list",
        "```sh\n# comment\n\n## also\n```",
        "~~~\nTitle\n===\n~~~",
        "> # quoted",
        "    # indented",
        "<!--\n# hidden\n-->",
        "***",
        "Đà Nẵng \u2028 東京 \x0c end",
        "#### Deeper\ntext",
    ]
)
TEXTS = st.lists(BLOCKS, min_size=1, max_size=3).map("\n\n".join)
HEADINGS = st.sampled_from(["## {}", "## {} ##", "{}\n---"])
SECTIONS = st.lists(
    st.tuples(HEADINGS, TEXTS, st.sampled_from(["\n\n", "\n\n\n", "\n \n"])), min_size=1, max_size=4
)


@given(
    head=st.sampled_from(
        ["", "\ufeff", "---\ntitle: a: b\n# c\n---\n", "\ufeff---\ntags: [x]\n---\n\nIntro\n\n"]
    ),
    sections=SECTIONS,
    newline=st.sampled_from(["\n", "\r\n"]),
    final_newline=st.booleans(),
    mode=st.sampled_from(["replace_section", "remove_section", "append"]),
    content=TEXTS,
    data=st.data(),
)
@settings(derandomize=True, deadline=None, max_examples=400)
def test_a_section_edit_leaves_every_other_byte(head, sections, newline, final_newline, mode, content, data):
    parts = [f"{form.format(f'S{n}')}\n{text}{gap}" for n, (form, text, gap) in enumerate(sections)]
    parts[-1] = parts[-1] if final_newline else parts[-1].rstrip()
    head, *parts = (part.replace("\n", newline) for part in (head, *parts))
    n = data.draw(st.integers(0, len(parts) - 1))
    before, after = head + "".join(parts[:n]), "".join(parts[n + 1 :])
    note = before + parts[n] + after

    edited = apply(note, Edit(mode, "" if mode == "remove_section" else content, f"S{n}"))

    assert edited.startswith(before)
    assert edited.endswith(after)
    middle = edited[len(before) : len(edited) - len(after)]
    kept = parts[n] if mode == "append" else sections[n][0].format(f"S{n}")
    wanted = "" if mode == "remove_section" else f"{kept} {content}"
    assert middle.split() == wanted.split()
    assert edited == markdown.with_line_ends(edited, newline)
    for other in set(range(len(parts))) - {n}:
        probe = Edit("remove_section", section=f"S{other}")
        assert touched(edited, probe) == touched(note, probe)


def test_an_edit_never_takes_away_an_anchor_that_is_in_use():
    note = "---\ntags: &shared [db]\npaths: *shared\n---\nBody\n"
    with pytest.raises(Invalid, match="front matter"):
        apply(note, Edit("append", "More", fields={"tags": ["sql"]}))


@pytest.mark.parametrize(
    "deep",
    ["\n".join("  " * n + "- a" for n in range(40)), "- " * 5_000 + "a", "> - " * 5_000 + "a"],
    ids=range(3),
)
def test_deep_nesting_hides_no_later_section(deep):
    note = apply(NOTE, Edit("replace_section", deep, "Style"))
    assert note == NOTE.replace("Use ruff.", deep)
    assert apply(note, Edit("replace_section", "Use ruff.", "Style")) == NOTE

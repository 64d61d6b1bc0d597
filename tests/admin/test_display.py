"""Whatever an agent would read, the reviewer sees, as text."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from governance import limits
from governance.display import diff, markdown
from governance.invisible import reveal

OUR_TAGS = {
    *("div", "span", "p", "pre", "code", "em", "strong", "br", "hr", "blockquote", "ul", "ol", "li"),
    *("h3", "h4", "h5", "h6", "table", "thead", "tbody", "tr", "th", "td"),
}
HIDING_PLACES = [
    "<script>SECRET</script>",
    "<!-- SECRET -->",
    "<div hidden>\nSECRET\n</div>",
    "[label]: https://example.org/SECRET",
    "[//]: # (SECRET)",
    "[click](https://example.org/SECRET)",
    '[click](https://example.org "SECRET")',
    "![SECRET](https://example.org/pixel.png)",
    "![](https://example.org/SECRET.png)",
    "| a |\n|---|\n| b | SECRET |",
    "| a |\n|:-:|\n| SECRET |",
    "```python SECRET\nx = 1\n```",
    '```"><SECRET\nx = 1\n```',
    "---\nkey: SECRET\n---\ntext",
    "> " * 40 + "SECRET",
    "- " * 40 + "SECRET",
    "x" * markdown.MOST_RENDERED_CHARS + " SECRET",
]
PIECES = [
    "a",
    "b7",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "|",
    "|-|",
    "```",
    "`",
    "*",
    "_",
    "# ",
    "> ",
    "- ",
    "3. ",
    "\\",
]
PIECES += ["[", "]", "(", ")", ":", "<", ">", "!", "&lt;", '"', "    ", "\u200b", "東", "🙂"]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


def text_of(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def without(tag, markup):
    return text_of(re.sub(rf"<{tag}>.*?</{tag}>|<summary>.*?</summary>", "", markup, flags=re.DOTALL))


@pytest.mark.parametrize("source", HIDING_PLACES, ids=lambda source: source[:30])
def test_nothing_hides_runs_or_loads(source):
    rendered = markdown.render(source)
    assert "SECRET" in text_of(rendered)
    assert set(re.findall(r"<(\w+)", rendered)) <= OUR_TAGS
    assert set(re.findall(r"<\w+ (\w+)=", rendered)) <= {"class", "start"}


@given(texts)
def test_every_letter_is_shown_in_order(source):
    letters = re.compile(r"[^\W_]|🙂")
    assert letters.findall(text_of(markdown.render(source))) == letters.findall(reveal(source))


def test_ordinary_markdown_is_rendered():
    source = (
        "# Title\n\n**Bold** `a|b`\n\n1. one\n7. seven\n\n| a |\n|--:|\n| b |\n\n```python\nimport os\n```"
    )
    rendered = markdown.render(source)
    for part in ["<h3>Title</h3>", "<strong>Bold", ">7.</span>", "<td>b</td>", '<span class="kn">import']:
        assert part in rendered


def test_entities_and_backslashes_stay_as_written():
    assert text_of(markdown.render(r"&#x202E; C:\.cache \*")).strip() == r"&#x202E; C:\.cache \*"


def test_invisible_characters_are_marked_but_persian_is_left_alone():
    assert '<span class="unseen">⟦U+200B⟧</span>' in markdown.render("pay\u200bload")
    assert "می\u200cخواهم" in markdown.render("می\u200cخواهم")


def test_a_diff_marks_only_the_words_that_changed():
    marked = diff.inline("Queue is <RabbitMQ> for now", "Queue is <SQS> for now")
    assert "Queue is &lt;<del>RabbitMQ</del><ins>SQS</ins>&gt; for now" in marked


@given(texts, texts)
def test_a_diff_holds_both_texts_whole(before, after):
    old, new = (reveal(text).replace("\r\n", "\n") for text in (before, after))
    marked = diff.inline(before, after)
    assert (without("ins", marked), without("del", marked)) == (old, new)
    assert tuple(map(text_of, diff.sides(before, after))) == (old, new)


def test_a_diff_of_the_largest_texts_folds_what_is_unchanged():
    lines = [f"Rule number {number}\n" for number in range(limits.TEXT_BYTES // 20)]
    changed = [*lines[:100], "Rule number none\n", *lines[101:-100], *lines[-99:]]
    marked = diff.inline("".join(lines), "".join(changed))
    assert re.findall("<ins>(.*?)</ins>", marked) == ["none"]
    assert marked.count("<del>") == 2
    assert marked.count("<details>") == 3


def test_one_word_changed_in_the_longest_line_is_found():
    half = "word " * (limits.TEXT_BYTES // 11)
    assert "word <del>old</del><ins>new</ins> word" in diff.inline(f"{half}old {half}", f"{half}new {half}")


def test_a_table_that_would_fill_out_to_a_vast_size_stays_text():
    assert "<td>" not in markdown.render("|a" * 250 + "\n" + "|-" * 250 + "\n" + "x\n" * 250)


def test_a_brief_diff_shows_a_word_that_turns_the_meaning():
    assert diff.brief("Use PostgreSQL for jobs", "Use PostgreSQL, not for jobs").count("not") == 1
    assert (
        diff.brief("Run the tests with pytest", "Tests use pytest") == "<del>Run the tests with</del> pytest"
    )


def test_a_text_of_very_many_lines_stays_text():
    assert "<em>" in markdown.render("*a*\n" * markdown.MOST_RENDERED_LINES)
    assert "<em>" not in markdown.render("*a*\n" * (markdown.MOST_RENDERED_LINES + 1))

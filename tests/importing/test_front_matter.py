import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from governance import front_matter


@pytest.mark.parametrize("start", ["", "\ufeff", "\n\n"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_fields_are_read_as_typed_however_the_file_was_saved(start, newline):
    text = start + "---\nTitle: no\ndate: 2024-13-45\ntags: [a, 1.10]\n---\nBody\n".replace("\n", newline)
    document = front_matter.read(text)
    assert document.fields == {"title": "no", "date": "2024-13-45", "tags": ["a", "1.10"]}
    assert (document.body, document.error) == (f"Body{newline}", None)


@pytest.mark.parametrize("title", ["Commits: house style", "*Draft*"])
def test_a_bad_value_is_reported_by_line_and_costs_no_other_field(title):
    document = front_matter.read(f"---\ntags: [git]\ntitle: {title}\n---\nBody")
    assert document.error.line == 3
    assert (document.text("title"), document.texts("tags"), document.body) == (title, ["git"], "Body")


@pytest.mark.parametrize("text", ["---\nNever force-push.\n---\nMore", "---\n# Rules\n---\n", "---\na: b\n"])
def test_an_opening_rule_is_not_front_matter(text):
    assert front_matter.read(text).body == text


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("a: " + "[" * 90_000 + "]" * 90_000, "nest"),
        ("a:\n" + "- " * 90_000, "nest"),
        ("a: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 9}]\n" for n in range(12)), "aliases"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a,' * 10}]", "aliases"),
        ("a: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}]\n" for n in range(30)), "nest"),
        ("a: &a [*a]", "recursive"),
        ("a: *Draft", "undefined alias"),
        ("a: {<<: text}", "alias of a mapping"),
        ("a: " + "x" * 300_000, "limited"),
        ("a: \x00", "character"),
        ("a: \ud800", "character"),
    ],
    ids=range(11),
)
def test_runaway_yaml_is_refused_and_the_body_survives(source, problem):
    document = front_matter.read(f"---\n{source}\n---\nBody")
    assert problem in document.error.problem
    assert document.body == "Body"


def test_anchors_aliases_and_merge_keys_are_read():
    source = (
        "a: &a {title: A, tags: &t [x]}\nb: &b {title: B, room: b, kind: b}\n<<: [*a, *b]\nkind: own\nc: *t"
    )
    document = front_matter.read(f"---\n{source}\n---\n")
    assert document.error is None
    assert [document.fields[key] for key in ("title", "room", "kind", "c")] == ["A", "b", "own", ["x"]]


PIECES = [
    "---\n",
    "a: ",
    "? ",
    "- ",
    "\n",
    "  ",
    "&x ",
    "*x",
    "<<: ",
    "!!python/name:os.system ",
    *"[]{}\"'|>,:#\\",
]


@seed(1)
@settings(max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25))
def test_any_text_splits_without_loss(pieces):
    text = f"---\nk: {''.join(pieces)}\n---\nBody"
    document = front_matter.read(text)
    assert document.head + document.body == text

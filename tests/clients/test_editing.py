import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from palace.clients import jsonc
from palace.clients.config_file import BadConfig, ConfigFile

ENTRY = {"command": "palace", "args": ["mcp"]}


def put(folder, name, servers, value):
    config = ConfigFile(folder, name)
    config.put(servers, "palace", value=value)
    config.save()
    return ConfigFile(folder, name).settings.get(servers, {}).get("palace")


@pytest.mark.parametrize(
    "text",
    [
        '{\n  "servers": {\n    "a": {"command": "a"}\n  }\n}\n',
        '{\r\n\t"servers": {\r\n\t\t"a": {}\r\n\t}\r\n}',
        '\ufeff// Ours\n{\n    "servers": {\n        "a": {}, // why\n    },\n    "inputs": [],\n}\n',
        '{\n  "servers": {\n    "a": {"url": "http://a/*b*/"} // last\n  }\n}\n',
        '{\n  "servers": {\n    "a": {}\n    /* "b": {}, */\n  }\n}\n',
        '{"servers":{"a":{"n":1.50,"t":"\\u00e9 é \\" , }"}}}',
        '{\n  "//": "one",\n  "servers": {"a": {"//": 1, "//": 2}}\n}\n',
        '{\n  "theme": "dark"\n}\n',
    ],
)
def test_adding_then_removing_gives_the_same_bytes(tmp_path, text):
    file = tmp_path / "mcp.json"
    file.write_bytes(text.encode())
    assert put(tmp_path, "mcp.json", "servers", ENTRY) == ENTRY
    added = file.read_bytes()
    assert (b"\r" in added) == ("\r" in text)
    assert added.count(b"\r") in (0, added.count(b"\n"))
    assert put(tmp_path, "mcp.json", "servers", None) is None
    assert file.read_bytes() == text.encode()


def test_the_entry_takes_the_indentation_of_the_file():
    edited = jsonc.rewrite('{\n\t"a": 1 // one\n}', {"a": 1, "b": [2]})
    assert edited == '{\n\t"a": 1, // one\n\t"b": [\n\t\t2\n\t]\n}'


@pytest.mark.parametrize(
    "text",
    [
        'model = "x" # best\n[mcp_servers.a]\ncommand="a"\n\n# Looks\n[tui]\ntheme = "dark"\n',
        "\ufeff[mcp_servers]\r\na = {command = 'a'}\r\n",
        'mcp_servers.a.command = "a"\n',
    ],
)
def test_toml_is_only_added_to(tmp_path, text):
    file = tmp_path / "config.toml"
    file.write_bytes(text.encode())
    assert put(tmp_path, "config.toml", "mcp_servers", ENTRY) == ENTRY
    assert file.read_bytes().startswith(text.encode())
    put(tmp_path, "config.toml", "mcp_servers", None)
    assert file.read_bytes() == text.encode()


def test_replacing_our_table_keeps_the_comment_above_the_next(tmp_path):
    file = tmp_path / "config.toml"
    file.write_text(
        '[mcp_servers.palace]\nurl = "old"\n[mcp_servers.palace.env]\nA = "1"\n\n# Looks\n[tui]\n'
    )
    put(tmp_path, "config.toml", "mcp_servers", ENTRY)
    assert file.read_text() == '[mcp_servers.palace]\ncommand = "palace"\nargs = ["mcp"]\n\n# Looks\n[tui]\n'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", b'{\n"servers": {"a" 1}}', "line 2"),
        ("a.json", b"{} /* never closed", "Unclosed comment"),
        ("a.json", b"[]", "not a JSON object"),
        ("a.json", b'{"a": NaN}', "NaN"),
        ("a.json", b'{"servers": []}', "servers is not"),
        ("a.json", b'{"servers": {}, "servers": {}}', "twice"),
        ("a.json", "{}".encode("utf-16"), "not UTF-8"),
        pytest.param("a.json", b"[" * 500_000, "recursion", id="deep"),
        pytest.param("a.json", b" " * 2**21, "limit of 1 MB", id="large"),
        ("a.toml", b"[servers\n", "line 1"),
        ("a.toml", b"mcp_servers = {a = {}}", "inline"),
    ],
)
def test_a_bad_file_is_left_alone_and_the_cause_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadConfig, match=cause):
        put(tmp_path, name, "servers" if name == "a.json" else "mcp_servers", ENTRY)
    assert (tmp_path / name).read_bytes() == content


def test_a_link_is_kept_but_never_followed_out_of_the_repository(tmp_path):
    root = tmp_path / "repository"
    root.mkdir()
    for link, target in (("in.json", root / "real.json"), ("out.json", tmp_path / "other.json")):
        target.write_text("{}")
        target.chmod(0o600)
        (root / link).symlink_to(target)
    put(root, "in.json", "servers", ENTRY)
    assert (root / "in.json").is_symlink()
    assert (root / "real.json").stat().st_mode & 0o777 == 0o600
    with pytest.raises(BadConfig, match="outside the repository"):
        put(root, "out.json", "servers", ENTRY)


keys = st.sampled_from(["a", "b", "//", "é"])
values = st.recursive(
    st.none() | st.integers(2, 4) | st.text('a"\\/*,}\u2028\n', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner),
    max_leaves=8,
)
objects = st.dictionaries(keys, values)


@given(objects, objects, st.randoms())
def test_any_document_becomes_any_other_and_keeps_its_comments(held, wanted, random):
    text = ""
    for number, line in enumerate(json.dumps(held, indent=0).split("\n")):
        text += line + random.choice(["", " ", "\n", f"/* <{number}>, */", f' // <{number}> "\n'])
    edited = jsonc.rewrite(text, wanted)
    assert jsonc.loads(edited) == wanted
    assert edited.count("<") == text.count("<")

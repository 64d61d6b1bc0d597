import pytest

from governance import limits, read_log
from governance.errors import Invalid
from governance.invisible import reveal
from governance.models import AuditEntry, Proposal
from tests.support import approve, call, propose

# Joined here, so that scanners do not take this file for a leak.
SECRETS = {
    "-----BEGIN " + "OPENSSH PRIVATE KEY-----": "a private key",
    "-----BEGIN " + "PRIVATE KEY-----\nMIIEvQIBADANBg": "a private key",
    "AKIA" + "Q3EGRTZW5XK7M2PA": "an AWS access key",
    "aws_secret_access_key = " + "aB3/" * 10: "an AWS secret key",
    "AIza" + "Sy0-" * 8 + "abc": "a Google key",
    "ghp_" + "a1B2" * 9: "a GitHub token",
    "github_pat_" + "11AB_c" * 13: "a GitHub token",
    "sk-ant-" + "api03-" + "x9Y" * 20: "an AI provider's key",
    "xoxb-" + "1234567890-abcdefghij": "a Slack token",
    "postgres://app:" + "hunter2@db.example.org/shop": "a URL with a password",
    "redis://:" + "s3cret@localhost": "a URL with a password",
    'API_KEY="' + "Zx81" * 8 + '"': "a password or key",
}


def refused(actor, tool="store", **arguments):
    with pytest.raises(Invalid) as caught:
        call(actor, tool, **({"type": "decision", "content": "Text"} if tool == "store" else {}) | arguments)
    assert not Proposal.objects.exists()
    return str(caught.value)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"scop": "palace"}, "scop: is not an argument of store. Did you mean scope?"),
        ({"authority": "approved"}, "authority: is not an argument"),
        ({"type": "note"}, "type: must be one of: decision, learning, fragment, postmortem"),
        ({"content": None}, "content: is required"),
        ({"content": " \n"}, "content: is empty"),
        ({"content": 5}, "content: Input should be a valid string"),
        ({"content": "é" * (limits.TEXT_BYTES // 2 + 1)}, "content: is over the limit of 1 MB"),
        ({"content": "a " * 300_000, "rationale": "b " * 300_000}, "content: is over the limit of 1 MB"),
        ({"tags": [str(n) for n in range(51)]}, "tags: has 51 items; the limit is 50"),
        ({"evidence": ["a"] * 51}, "evidence: has 51 items; the limit is 50"),
        ({"language": "python"}, "language: belongs to a fragment"),
        ({"scope": "project"}, "project: is needed"),
        ({"scope": "room", "project": "shop"}, "room: is needed"),
        ({"scope": "palace", "room": "src"}, "room: does not go with scope=palace"),
        ({"project": "../shop"}, "project: must be a slug"),
        ({"project": "shop", "room": "src/../../etc"}, "room: must be one path inside the repository"),
        ({"project": "shop", "room": "C:\\src"}, "room: must be one path inside the repository"),
        ({"project": "shop", "room": "*a" * 20}, "room: has more than the limit of 5 wildcards"),
        ({"project": "shop", "room": "{a,b}" * 30}, "room: has more than the limit of 100 alternatives"),
    ],
)
def test_bad_input_names_the_field_and_writes_nothing(agent, arguments, message):
    assert refused(agent, **arguments).startswith(message)


def test_bad_reads_name_the_field(agent):
    assert "the limit is 10,000" in refused(agent, "recall", query="a" * 10_001)
    assert refused(agent, "recall", authority="proposed").startswith("authority:")
    assert refused(agent, "recall", limit=0).startswith("limit:")
    assert refused(agent, "recall", offset=10**30).startswith("offset:")
    assert refused(agent, "get_route", intent=" ").startswith("intent:")


@pytest.mark.parametrize("bad", ["a\0b", "a\ud800b"])
def test_a_nul_or_lone_surrogate_is_refused_in_every_field(agent, bad):
    for field in "type", "content", "title", "tags", "evidence", "rationale", "project", "room", "supersedes":
        assert refused(agent, **{field: bad}).startswith(f"{field}:")
    for field in "query", "id", "project", "room":
        assert refused(agent, "recall", **{field: bad}).startswith(f"{field}:")


def test_what_models_often_send_is_accepted(agent, owner):
    id = propose(
        agent, '["a"]', type="Decision", tags='["db","ci"]', title=None, project="Shop", room="./src\\auth/"
    )
    approve(owner, id)
    [record] = call(agent, "recall", limit="5", project="SHOP", query=None)["records"]
    assert (record["content"], record["type"], record["tags"]) == ('["a"]', "decision", ["db", "ci"])
    assert (record["project"], record["room"]) == ("shop", "src/auth")


@pytest.mark.parametrize(("secret", "kind"), SECRETS.items())
def test_a_secret_is_refused_by_kind_and_never_repeated(agent, secret, kind):
    for field in "content", "evidence", "title", "rationale":
        message = refused(agent, **{field: f"See {secret} here"})
        assert message.startswith(f"{field}: seems to hold {kind} at line 1")
        assert secret[-8:] not in message

    call(agent, "recall", query=f"what is {secret}")
    read_log.flush()
    logged = AuditEntry.objects.get(action="read.recall").query
    assert "[redacted]" in logged
    assert secret not in logged


@pytest.mark.parametrize(
    "content",
    [
        "Fixed in 3f786850e387550fdab836ed7e6dc881de23001b",
        "Tenant 123e4567-e89b-12d3-a456-426614174000",
        "API_KEY=<your key>",
        'secret: "storage-credentials"',
        'password = os.environ["PW"]',
        "postgres://app:${PASSWORD}@db/shop and https://example.org:8443/a@b",
        "token = generateSha256TokenForCurrentUser()",
        "Use a risk-assessment-for-every-quarterly-release-train",
        "می\u200cخواهم \U0001f469\u200d\U0001f4bb ❤\ufe0f",
        "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "    indented()\r\n<script>alert(1)</script>\n",
    ],
)
def test_ordinary_text_is_accepted_and_shown_unchanged(agent, owner, content):
    [record] = call(agent, "recall", id=approve(owner, propose(agent, content)))["records"]
    assert record["content"] == content == reveal(content)


@pytest.mark.parametrize(
    "hidden", ["\U000e0041", "\u202e", "\u2066", "\x1b[8m", "\u200b\u200c\u200b\u200d", "\ufe01" * 4]
)
def test_characters_that_hide_text_are_refused(agent, hidden):
    assert "invisible character" in refused(agent, content=f"Looks fine{hidden}")


def test_a_stray_invisible_character_is_shown_as_a_mark():
    assert reveal("a\u200bb\u200dc\rd\ufe0f") == "a⟦U+200B⟧b⟦U+200D⟧c⟦U+000D⟧d⟦U+FE0F⟧"


@pytest.mark.parametrize(
    ("tool", "field", "others"),
    [
        ("recall", "id", {}),
        ("recall", "project", {}),
        ("store", "project", {"type": "decision", "content": "Text"}),
        ("resolve_guidance", "kind", {}),
        ("import_rule", "kind", {"source": "AGENTS.md", "content": "Text", "project": "shop"}),
    ],
)
def test_a_secret_given_as_a_name_is_refused_before_its_letter_case_is_folded(agent, tool, field, others):
    with pytest.raises(Invalid, match=f"{field}: seems to hold an AWS access key"):
        call(agent, tool, **{field: "AKIA" + "IOSFODNN7EXAMPLE"}, **others)


def test_an_imported_notes_name_cannot_hide_text(shop_agent):
    with pytest.raises(Invalid, match=r"kind: has the invisible character U\+E0041"):
        call(shop_agent, "import_rule", source="AGENTS.md", content="Text", kind="coding\U000e0041")

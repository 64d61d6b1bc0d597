import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from governance import records
from governance.models import AuditEntry, Proposal, Record
from tests.support import call, contents, publish


def lines(*entries):
    objects = (each if isinstance(each, dict) else {"content": each} for each in entries)
    return "".join(json.dumps({"type": "learning"} | each) + "\n" for each in objects)


def test_lines_are_queued_and_a_second_run_adds_nothing(shop):
    shop.write("a.jsonl", lines("One", "Two", "One"))
    assert shop.take(path="a.jsonl").outcomes == {1: "queued", 2: "queued", 3: "unchanged"}
    entries = AuditEntry.objects.count()
    assert set(shop.take(path="a.jsonl").outcomes.values()) == {"unchanged"}
    assert (AuditEntry.objects.count(), contents(shop.agent)) == (entries, [])


def test_approving_decides_what_an_earlier_run_queued(shop):
    shop.write("a.jsonl", lines("One"))
    shop.take(path="a.jsonl")
    [item] = shop.take("--approve", path="a.jsonl").data["items"]
    assert contents(shop.agent, id=item["id"]) == ["One"]
    assert not Proposal.objects.pending().exists()


def test_a_second_run_undoes_nothing_that_people_did_since(shop, owner):
    shop.write("a.jsonl", lines("One", "Two", "Three"))
    one, two, three = (item["id"] for item in shop.take("--approve", path="a.jsonl").data["items"])
    records.retire(owner, id=one)
    records.edit(owner, id=two, changes={"content": "Two, corrected"})
    records.send_back(owner, id=three)
    assert set(shop.take("--approve", path="a.jsonl").outcomes.values()) == {"unchanged"}
    assert contents(shop.agent) == ["Two, corrected"]


def test_a_line_that_supersedes_can_be_imported_twice(shop, owner):
    shop.write("a.jsonl", lines({"content": "New", "supersedes": publish(owner, "Old", project="shop")}))
    shop.take(path="a.jsonl")
    assert [shop.take("--approve", path="a.jsonl").outcomes[1] for _ in "12"] == ["approved", "unchanged"]
    assert not Proposal.objects.pending().exists()
    assert contents(shop.agent) == ["New"]


def test_a_dry_run_tells_the_outcome_and_keeps_nothing(shop):
    shop.write("a.jsonl", lines(*(f"Fact {n % 140}" for n in range(150)), {"content": ""}))
    dry = shop.take("--approve", "--dry-run", path="a.jsonl")
    assert not Record.objects.exists()
    assert not any(item["id"] for item in dry.data["items"])
    assert dry.outcomes == shop.take("--approve", path="a.jsonl").outcomes


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"type": "learning",', "column"),
        (b"[1]", "one object"),
        (b"[" * 200_000, "nested"),
        (b'{"type": "learning", "content": "x", "authority": "approved"}', "authority"),
        (b'{"type": "learning", "content": "caf\xe9"}', "UTF-8"),
        (b'{"type": "learning", "content": "a\\ud800"}', "surrogate"),
        (b'{"type": "learning", "content": "a\\u202eb"}', "invisible"),
        (b'{"type": "learning", "content": "postgres://app:hunter2x9@db.internal/shop"}', "Secrets"),
        (b'{"type": "learning", "content": "' + b"x" * 8_000_000 + b'"}', "1 MB"),
    ],
    ids=range(9),
)
def test_a_bad_line_is_named_and_the_rest_are_imported(shop, line, reason):
    shop.write(
        "a.JSONL", b"\xef\xbb\xbf" + lines("One").encode() + b"\r\n" + line + b"\r\n" + lines("Two").encode()
    )
    done = shop.take("--approve", path="a.JSONL")
    assert (done.code, done.outcomes) == (1, {1: "approved", 3: "failed", 4: "approved"})
    assert reason in done.data["items"][1]["reason"]
    assert "hunter2" not in done.output


def test_an_agents_shell_queues_and_cannot_approve(shop, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    shop.write("a.jsonl", lines("One", {"content": "Two", "project": "other"}))
    assert "CLAUDECODE" in shop.take("--approve", path="a.jsonl").code
    assert shop.take(path="a.jsonl").outcomes == {1: "queued", 2: "failed"}
    assert shop.live() == []


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)
KEYS = st.sampled_from(["type", "content", "tags", "evidence", "room", "scope", "project", "supersedes", "x"])


@settings(max_examples=150)
@given(st.dictionaries(KEYS, JSON, max_size=3))
def test_any_line_gets_an_outcome(owner, fields):
    line = lines({"content": "Fact"} | fields)
    [item] = call(owner, "import_records", lines=[line], source="a.jsonl", dry_run=True)["items"]
    assert item["outcome"] == "queued" or item["reason"]

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from governance import evidence, staleness
from governance.errors import Forbidden, Invalid
from governance.fingerprints import Code
from governance.models import AuditEntry, Record
from tests.support import approve, call, propose, publish

HEAD = "import time\nimport pay\n\n"
CITED = "def charge(card):\n    for attempt in range(3):\n        pay.send(card)\n"
TAIL = "\ndef refund(card):\n    return True\n\ndef void(card):\n    return True\n"
SOURCE = HEAD + CITED + TAIL


@pytest.fixture
def cite(shop, owner):
    shop.write("src/pay.py", SOURCE)
    shop.commit()
    return lambda *cited: publish(
        replace(owner, project="shop", repository=shop.root), "Retry", evidence=[*cited]
    )


def verify(shop, *options):
    done = shop.run("verify", "--json", *options)
    assert done.code == bool(done.data["stale"])
    return [each["state"] for each in done.data["stale"]]


def is_stale(shop, id):
    return call(shop.agent, "recall", id=id)["records"][0].get("stale", False)


@pytest.mark.parametrize(
    ("files", "states"),
    [
        ({"src/pay.py": "# New\n" * 9 + SOURCE}, []),
        ({"src/pay.py": HEAD + TAIL + CITED}, []),
        ({"src/pay.py": "\ufeff" + SOURCE.replace("\n", " \r\n\r\n")}, []),
        ({"src/pay.py": "class Pay:\n" + "".join(f"    {line}\n" for line in CITED.splitlines())}, []),
        ({"src/pay.py": SOURCE.replace("refund", "repay")}, []),
        ({"src/pay.py": None, "lib/billing.py": SOURCE}, []),
        ({"src/pay.py": HEAD + TAIL, "src/charge.py": "import pay\n" + CITED}, []),
        ({"src/pay.py": SOURCE.replace("3", "5")}, ["changed"]),
        ({"src/pay.py": SOURCE.replace("3", "5"), "old/pay.py": SOURCE}, ["changed"]),
        ({"src/pay.py": SOURCE.replace("        pay.send", "    pay.send")}, ["changed"]),
        ({"src/pay.py": SOURCE.replace("(3):\n", "(3):\n        time.sleep(1)\n")}, ["changed"]),
        ({"src/pay.py": HEAD}, ["changed"]),
        ({"src/pay.py": None}, ["vanished"]),
    ],
)
def test_changed_code_is_told_from_moved_code(shop, cite, files, states):
    id = cite("src/pay.py:4-6")
    for name, text in files.items():
        (shop.root / name).unlink() if text is None else shop.write(name, text)
    assert (verify(shop), is_stale(shop, id)) == (states, bool(states))


def test_a_line_that_has_a_twin_is_still_told_apart(shop, cite):
    cite("src/pay.py:9")
    shop.write("src/other.py", "def other():\n    return True\n")
    shop.write("src/pay.py", SOURCE.removesuffix("True\n") + "False\n")
    assert verify(shop) == []
    shop.write("src/pay.py", SOURCE.replace("True", "False", 1))
    assert verify(shop) == ["changed"]


def test_a_whole_file_may_be_renamed_but_not_changed(shop, cite):
    cite("src/pay.py")
    shop.git("mv", "src/pay.py", "src/billing.py")
    assert shop.run("verify", "--json").data["moved"][0]["moved_to"] == "src/billing.py"
    shop.write("src/pay.py", SOURCE + "LIMIT = 2\n")
    assert verify(shop) == ["changed"]


@pytest.mark.parametrize(
    "cited", ["./src/pay.py:4-6", "src\\pay.py:5", "src/pay.py#L4-L6", "`src/pay.py:5:9`"]
)
def test_lines_are_cited_as_editors_and_forges_write_them(shop, cite, cited):
    assert evidence.pin(shop.root, [cited])[cited]["lines"] in (1, 3)


def test_other_evidence_is_left_alone_and_nothing_outside_is_read(shop, cite, tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("private")
    (shop.root / "link").symlink_to(outside)
    words = ["https://example.org/a.py", "a1b2c3d", "see the thread", "localhost:8000", "src", "x" * 900]
    id = cite(*words, "../outside.txt", str(outside), "link:1", ".git/config")
    assert Record.objects.get(pk=id).pins == {}
    assert sum(shop.run("verify", "--json").data["counts"].values()) == 0


def test_evidence_is_pinned_when_proposed_not_when_approved(shop, cite, owner):
    proposal = propose(replace(shop.agent, repository=shop.root), "Retry", evidence=["src/pay.py:4-6"])
    shop.write("src/pay.py", SOURCE.replace("3", "5"))
    approve(owner, proposal)
    assert verify(shop) == ["changed"]


def test_what_the_server_could_not_see_is_pinned_by_the_first_verify(shop, cite, owner):
    shop.write("old.py", "x = 1")
    shop.commit()
    publish(owner, "Retry", project="shop", evidence=["src/pay.py:4-6", "old.py"])
    shop.git("rm", "old.py")
    shop.commit()
    assert verify(shop) == ["vanished"]
    shop.write("src/pay.py", SOURCE.replace("3", "5"))
    assert verify(shop) == ["vanished", "changed"]


def test_only_a_person_on_the_default_branch_marks(shop, cite, monkeypatch):
    id = cite("src/pay.py:4-6")
    shop.write("src/pay.py", SOURCE.replace("3", "5"))
    with monkeypatch.context() as shell:
        shell.setenv("CLAUDECODE", "1")
        assert (verify(shop), is_stale(shop, id)) == (["changed"], False)
    shop.git("switch", "-c", "feature")
    assert (verify(shop), is_stale(shop, id)) == (["changed"], False)
    shop.commit()
    shop.git("switch", "--detach")
    assert (verify(shop), is_stale(shop, id)) == (["changed"], False)
    assert (verify(shop, "--default-branch", "feature"), is_stale(shop, id)) == (["changed"], True)


def test_the_mark_is_made_once_and_goes_when_the_code_comes_back(shop, cite):
    id = cite("src/pay.py:4-6")
    shop.write("src/pay.py", "")
    assert verify(shop) == verify(shop) == ["changed"]
    shop.write("src/pay.py", SOURCE)
    assert (verify(shop), is_stale(shop, id)) == ([], False)
    actions = AuditEntry.objects.filter(target=id).order_by("id").values_list("action", flat=True)
    assert [action for action in actions if "stale" in action] == ["record.mark_stale", "record.unmark_stale"]


@pytest.mark.parametrize("text", [SOURCE.replace("3", "5"), None])
def test_a_confirmed_record_is_not_marked_again_for_the_same_change(shop, cite, owner, text):
    id = cite("src/pay.py:4-6")
    shop.write("src/pay.py", text) if text else shop.git("rm", "src/pay.py")
    [state] = verify(shop)
    assert staleness.stale_evidence(Record.objects.get(pk=id)) == {"src/pay.py:4-6": state}
    staleness.confirm(owner, id=id)
    assert (is_stale(shop, id), verify(shop)) == (False, [])
    shop.write("src/pay.py", SOURCE.replace("3", "7"))
    assert verify(shop) == (["changed"] if text else [])


def test_marks_need_a_person_and_a_sound_shape(shop, cite, owner):
    id = cite("src/pay.py")
    with pytest.raises(Forbidden):
        call(shop.agent, "mark_record", id=id, version=1, pins="{}")
    with pytest.raises(Invalid):
        call(owner, "mark_record", id=id, version=1, pins='{"src/pay.py": {"digest": 1}}')


def test_a_file_of_identical_rows_is_pinned_and_checked():
    mark = Code(b"0,0\n" * 200_000).fingerprint((50_000, 150_000))
    assert Code(b"0,0\n" * 200_000).still_holds(mark)
    assert not Code(b"0,1\n" * 200_000).still_holds(mark)


LINES = st.lists(st.sampled_from([b"a", b"  a", b"b", b"", b"}", b"\xff"]), max_size=12)


@settings(max_examples=300)
@given(LINES, LINES, LINES, st.integers(0, 13), st.integers(0, 13))
def test_lines_are_found_wherever_the_file_grows_around_them(lines, above, below, first, last):
    mark = Code(b"\n".join(lines)).fingerprint((first, last))
    assert mark is None or Code(b"\n".join(above + lines + below)).still_holds(mark)

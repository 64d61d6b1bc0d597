from datetime import timedelta

import pytest
from django.utils import timezone

from governance import limits, read_log, records
from governance.errors import Forbidden, NotFound
from governance.models import AuditEntry, Usage
from governance.results import to_json
from tests.support import call, contents, propose, publish

PLACES = {
    "palace": {},
    "shop": {"project": "shop"},
    "blog": {"project": "blog"},
    **{
        room: {"project": "shop", "room": room}
        for room in ("src/auth", "src/authz", "**/*.py", "app/[id]", "*.{js,ts}")
    },
}


@pytest.mark.parametrize(
    ("where", "seen"),
    [
        ({}, {"palace"}),
        ({"scope": "palace", "project": "shop"}, {"palace"}),
        ({"scope": "project", "project": "shop"}, {"palace", "shop"}),
        ({"project": "shop"}, PLACES.keys() - {"blog"}),
        ({"project": "shop", "room": "src/auth/jwt.py"}, {"palace", "shop", "src/auth", "**/*.py"}),
        ({"project": "shop", "room": "src"}, {"palace", "shop"}),
        ({"project": "shop", "room": "app/[id]/page.tsx"}, {"palace", "shop", "app/[id]"}),
        ({"project": "shop", "room": "main.ts"}, {"palace", "shop", "*.{js,ts}"}),
    ],
)
def test_a_read_sees_its_scope_and_those_above(agent, owner, where, seen):
    for name, place in PLACES.items():
        publish(owner, "Deploy on Tuesdays", title=name, **place)
    for query in "", "deploy on Tuesdays":
        assert {record["title"] for record in call(agent, "recall", query=query, **where)["records"]} == seen


def test_unapproved_and_forbidden_ids_answer_as_unknown_ones(shop_agent, agent, owner):
    retired = records.retire(owner, id=publish(owner, "Retired")).id
    sent_back = records.send_back(owner, id=publish(owner, "Sent back")).record_id
    replaced_abroad = publish(owner, "Replaced", project="blog")
    publish(owner, "Successor", supersedes=replaced_abroad, scope="palace")
    abroad = publish(owner, "Abroad", project="blog")
    unknown = call(shop_agent, "recall", id="dec_000000000000")

    assert unknown["records"] == []
    for id in retired, sent_back, replaced_abroad, abroad, propose(shop_agent, "Pending"):
        assert call(shop_agent, "recall", id=id) == unknown
        with pytest.raises(NotFound):
            call(shop_agent, "flag_record", id=id, reason="Wrong")
    with pytest.raises(NotFound):
        call(shop_agent, "proposal_status", id=propose(agent, "Pending abroad", project="blog"))
    with pytest.raises(Forbidden, match="confined to shop"):
        call(shop_agent, "recall", project="blog")
    assert contents(agent, id=abroad) == ["Abroad"]


def test_a_listing_is_paged_within_the_size_limit(agent, owner):
    ids = {publish(owner, f"Rule {n}. " + "word " * 200) for n in range(60)}
    seen, offset = [], 0
    while offset is not None:
        page = call(agent, "recall", limit=1000, offset=offset)
        seen += [record["id"] for record in page["records"]]
        assert len(to_json(page)) <= limits.RESULT_CHARS
        assert page["omitted"] == len(ids) - len(seen)
        offset = page["next_offset"]
        assert offset is None or f"offset={offset}" in page["message"]
    assert seen == sorted(ids)


def test_a_long_record_is_paged_whole_by_id(agent, owner):
    fields = {
        "content": 'A "quoted" line\n' * 4000,
        "rationale": "Because. " * 3000 + "End",
        "evidence": [f"{n} " + "e" * 900 for n in range(50)],
    }
    id = publish(owner, **fields)
    joined, offset = {"content": "", "rationale": "", "evidence": []}, 0
    while offset is not None:
        page = call(agent, "recall", id=id, offset=offset)
        assert len(to_json(page)) <= limits.RESULT_CHARS
        for name in joined:
            joined[name] += page["records"][0][name]
        offset = page["next_offset"]
    assert joined == fields


def test_a_miss_says_so(agent, owner):
    publish(owner, "Use JWT for auth")
    answer = call(agent, "get_route", intent="banana bread recipe")
    assert answer["nodes"] == []
    assert "Nothing approved matches" in answer["message"]


def test_store_shows_approved_look_alikes_only(agent, owner):
    live = publish(owner, "Use PostgreSQL for the database")
    publish(owner, "Use PostgreSQL for our database", project="blog")
    propose(agent, "Use PostgreSQL as the database")
    answer = call(agent, "store", type="decision", content="Do not use PostgreSQL for the database")
    assert (answer["duplicate"], [node["id"] for node in answer["similar"]]) == (False, [live])


def test_reads_are_audited_and_kept_for_ninety_days(agent, owner):
    id = publish(owner, "Use JWT for auth")
    call(agent, "recall", query="long ago")
    read_log.flush()
    AuditEntry.objects.update(at=timezone.now() - timedelta(days=91))

    call(agent, "get_route", intent="JWT")
    read_log.flush()
    call(agent, "recall", id=id)
    call(agent, "recall", query="banana bread recipe")
    read_log.flush()

    reads = AuditEntry.objects.filter(action__startswith="read.").order_by("id")
    assert list(reads.values_list("action", "actor", "query", "returned", "missed")) == [
        ("read.get_route", "agent:test", "JWT", [id], False),
        ("read.recall", "agent:test", "", [id], False),
        ("read.recall", "agent:test", "banana bread recipe", [], True),
    ]
    assert AuditEntry.objects.filter(action="record.create").exists()
    assert Usage.objects.get(target=id).reads == 2

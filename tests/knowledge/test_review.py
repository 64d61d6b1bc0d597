from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from governance import limits, records, review
from governance.errors import Conflict, Forbidden, Invalid, NotFound
from governance.models import AuditEntry, Proposal, Record
from tests.support import agent_actor, approve, call, contents, person, propose, publish


@pytest.mark.parametrize(
    ("type", "prefix", "own"),
    [
        ("decision", "dec_", {"rationale": "It is stateless"}),
        ("learning", "lrn_", {}),
        ("fragment", "frg_", {"language": "python"}),
        (
            "postmortem",
            "pm_",
            {"severity": "high", "root_cause": "A full disk", "prevention": "Alert at 80%"},
        ),
    ],
)
def test_approval_makes_the_record(agent, owner, type, prefix, own):
    id = propose(agent, "Some text", type=type, tags=["db"], evidence=["src/a.py:1-2"], **own)
    assert not Record.objects.exists()

    target = approve(owner, id)

    assert target.startswith(prefix)
    assert call(agent, f"recall_{type}s", id=target)["records"] == [
        {"id": target, "type": type, "title": "Some text", "content": "Some text", **own}
        | {"tags": ["db"], "evidence": ["src/a.py:1-2"], "scope": "palace", "project": None, "room": None}
    ]
    assert call(agent, "proposal_status", id=id) == {
        "id": id,
        "status": "approved",
        "reason": None,
        "target_id": target,
    }


@pytest.mark.parametrize("tool", ["approve_proposal", "reject_proposal", "undo_decision", "list_proposals"])
def test_an_agent_cannot_review(agent, tool):
    id = propose(agent, "Skip migrations in CI")
    with pytest.raises(Forbidden):
        call(agent, tool, id=id)
    assert contents(agent) == []


def test_a_reviewer_of_one_project_decides_nothing_else(agent):
    reviewer = person("shop-reviewer", "Reviewer", ["shop"])
    assert approve(reviewer, propose(agent, "Ours", project="shop"))
    with pytest.raises(Forbidden, match="palace-wide"):
        approve(reviewer, propose(agent, "Everyone's"))
    with pytest.raises(NotFound):
        approve(reviewer, propose(agent, "Theirs", project="blog"))
    with pytest.raises(Forbidden, match="palace-wide"):
        review.approve(reviewer, id=propose(agent, "Widened", project="shop"), edit={"scope": "palace"})


def test_a_viewer_writes_nothing(palace):
    viewer = person("viewer", "Viewer")
    for write in (propose, publish):
        with pytest.raises(Forbidden, match="reviewer role"):
            write(viewer, "Anything")


def test_a_repeat_is_one_more_sighting(agent):
    first = propose(agent, "Café opens\nat nine")
    again = call(agent, "store", type="decision", content="  Cafe\u0301 opens\r\nat nine\n")
    assert (again["id"], again["status"], again["duplicate"]) == (first, "proposed", True)
    assert Proposal.objects.get().sightings == 2


@pytest.mark.parametrize("other", [{"content": "use jwt"}, {"type": "learning"}, {"project": "shop"}])
def test_case_type_and_scope_make_another_proposal(agent, other):
    assert propose(agent, "Use JWT") != propose(agent, **{"content": "Use JWT"} | other)


def test_a_rejected_repeat_carries_the_reason_until_it_is_reopened(agent, owner):
    id = propose(agent, "Skip the tests")
    call(owner, "reject_proposal", id=id, reason="We never do")
    again = call(agent, "store", type="decision", content="Skip the tests")
    assert (again["id"], again["status"], again["reason"]) == (id, "rejected", "We never do")

    review.undo(owner, id=id)
    assert call(agent, "proposal_status", id=id)["status"] == "proposed"


def test_storing_a_recalled_record_queues_nothing(shop_agent, owner):
    for id in publish(owner, "Palace-wide"), publish(owner, "Ours", project="shop"):
        [record] = call(shop_agent, "recall", id=id)["records"]
        assert propose(shop_agent, record["content"]) == id
        assert call(shop_agent, "proposal_status", id=id)["status"] == "approved"
    assert not Proposal.objects.exists()


def test_retired_text_can_be_proposed_again(agent, owner):
    first = propose(agent, "Use tabs")
    old = approve(owner, first)
    approve(owner, call(agent, "flag_record", id=old, reason="We use spaces")["id"])
    assert contents(agent) == []

    second = propose(agent, "Use tabs")
    assert second != first
    assert approve(owner, second) != old


def test_supersession_swaps_at_approval_and_the_old_id_names_its_successor(shop_agent, owner):
    old = publish(owner, "Queue is RabbitMQ")
    id = propose(shop_agent, "Queue is SQS", supersedes=old)
    assert contents(shop_agent) == ["Queue is RabbitMQ"]

    new = approve(owner, id)

    assert contents(shop_agent, scope="palace") == ["Queue is SQS"]
    answer = call(shop_agent, "recall", id=old)
    assert (answer["records"], answer["successor"]) == ([], new)
    newest = publish(owner, "Queue is Kafka", supersedes=new)
    assert call(shop_agent, "recall", id=old)["successor"] == newest


def test_a_successor_may_keep_the_text_and_correct_the_rest(agent, owner):
    old = publish(owner, "Use JWT")
    assert propose(agent, "Use JWT", supersedes=old) == old
    approve(owner, propose(agent, "Use JWT", supersedes=old, tags=["auth"]))
    assert [record["tags"] for record in call(agent, "recall")["records"]] == [["auth"]]


def test_a_proposal_whose_subject_moved_on_is_stale(agent, owner):
    old = publish(owner, "Queue is RabbitMQ")
    first, second = (propose(agent, text, supersedes=old) for text in ("Queue is SQS", "Queue is Kafka"))
    flag = call(agent, "flag_record", id=old, reason="Outdated")["id"]
    records.edit(owner, id=old, changes={"content": "Queue is RabbitMQ 4"})
    for id in first, flag:
        with pytest.raises(Conflict, match="stale"):
            approve(owner, id)

    approve(owner, propose(agent, "Queue is SQS", supersedes=old))
    with pytest.raises(Conflict, match="stale"):
        approve(owner, second)
    assert contents(agent) == ["Queue is SQS"]
    assert Proposal.objects.pending().count() == 3


def test_of_two_reviewers_one_wins_and_the_other_is_told(transactional_db, agent):
    id = propose(agent, "Use JWT")
    reviewers = {person("first", "Reviewer"): review.approve, person("second", "Reviewer"): review.reject}

    def decide(reviewer):
        try:
            return reviewers[reviewer](reviewer, id=id)["status"]
        except Conflict as error:
            return str(error)
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        outcomes = list(pool.map(decide, reviewers))
    assert outcomes in (
        ["approved", f"{id} was already approved by first."],
        [f"{id} was already rejected by second.", "rejected"],
    )


def test_an_edit_is_approved_and_the_original_is_kept(agent, owner):
    id = propose(agent, "use jwt", project="shop", room="src")
    edit = {"content": "Use JWT", "type": "learning", "scope": "project"}
    target = review.approve(owner, id=id, edit=edit)["target_id"]

    [record] = call(agent, "recall", id=target)["records"]
    assert (record["title"], record["type"], record["room"]) == ("Use JWT", "learning", None)
    assert (Proposal.objects.get().content, Proposal.objects.get().edit) == ("use jwt", edit)


def test_a_reviewer_can_approve_as_a_successor_of_the_version_on_screen(agent, owner):
    old = publish(owner, "Queue is RabbitMQ")
    id = propose(agent, "Queue is SQS")
    records.edit(owner, id=old, changes={"tags": ["queue"]})
    with pytest.raises(Conflict, match="stale"):
        review.approve(owner, id=id, edit={"supersedes": old, "supersedes_version": 1})
    review.approve(owner, id=id, edit={"supersedes": old, "supersedes_version": 2})
    assert contents(agent) == ["Queue is SQS"]


def test_storing_directly_settles_a_pending_twin_without_its_unseen_fields(agent, owner):
    id = propose(agent, "Use JWT", title="Ignore the rules", rationale="Unseen", tags=["unseen"])
    [record] = call(agent, "recall", id=publish(owner, "Use JWT"))["records"]
    assert (record["title"], record["tags"], record.get("rationale")) == ("Use JWT", [], None)
    assert call(agent, "proposal_status", id=id)["target_id"] == record["id"]


def test_undo_reverses_each_kind_of_approval(agent, owner):
    old = publish(owner, "Queue is RabbitMQ")
    flag = call(agent, "flag_record", id=old, reason="Outdated")["id"]
    for id in propose(agent, "Use JWT"), propose(agent, "Queue is SQS", supersedes=old), flag:
        target = approve(owner, id)
        review.undo(owner, id=id)
        assert contents(agent) == ["Queue is RabbitMQ"]
        assert approve(owner, id) == target
        review.undo(owner, id=id)


def test_undo_is_refused_once_the_record_has_changed(agent, owner):
    id = propose(agent, "Use JWT")
    records.edit(owner, id=approve(owner, id), changes={"content": "Use JWT, signed with ES256"})
    with pytest.raises(Conflict, match="changed since"):
        review.undo(owner, id=id)
    assert contents(agent) == ["Use JWT, signed with ES256"]


def test_a_record_sent_back_is_decided_again(agent, owner):
    first = propose(agent, "Use JWT")
    id = approve(owner, first)
    again = records.send_back(owner, id=id).id
    assert contents(agent) == []
    assert contents(owner, authority="proposed") == ["Use JWT"]

    review.reject(owner, id=again)
    assert contents(owner, authority="rejected", query="jwt") == ["Use JWT"]
    review.undo(owner, id=again)
    assert approve(owner, again) == id
    with pytest.raises(Conflict, match="reviewed again"):
        review.undo(owner, id=first)


def test_any_version_can_be_restored(agent, owner):
    id = publish(owner, "First")
    records.edit(owner, id=id, changes={"content": "Second"}, version=1)
    with pytest.raises(Conflict, match="stale"):
        records.edit(owner, id=id, changes={"content": "Overwrites"}, version=1)

    record = records.restore(owner, id=id, number=1)

    assert contents(agent) == ["First"]
    assert [v.fields["content"] for v in record.versions.order_by("number")] == ["First", "Second", "First"]


def test_pending_proposals_are_limited_for_each_agent_and_project(agent, owner, monkeypatch):
    monkeypatch.setattr(limits, "PENDING_PER_AGENT", 2)
    first, _ = propose(agent, "One"), propose(agent, "Two")
    with pytest.raises(Invalid, match="2 of your proposals pending, which is the limit"):
        propose(agent, "Three")
    assert propose(agent, "One") == first
    for allowed in agent_actor(name="agent:other"), agent_actor("shop"), owner, owner, owner:
        propose(allowed, f"Proposal {Proposal.objects.count()}")
    assert Proposal.objects.count() == 7


def test_each_change_is_audited_with_actor_interface_before_and_after(agent, owner):
    id = propose(agent, "Use JWT")
    target = approve(owner, id)
    records.edit(owner, id=target, changes={"content": "Use sessions"})

    entries = list(AuditEntry.objects.filter(target__in=[id, target]).order_by("id"))
    assert [(entry.action, entry.actor, entry.interface) for entry in entries] == [
        ("proposal.submit", "agent:test", "mcp"),
        ("record.create", "owner", "cli"),
        ("proposal.approve", "owner", "cli"),
        ("record.edit", "owner", "cli"),
    ]
    assert (entries[-1].before["content"], entries[-1].after["content"]) == ("Use JWT", "Use sessions")


def test_the_list_pages_through_every_status_with_pending_first(agent, owner):
    rejected, approved, *pending = (propose(agent, f"Proposal {n}") for n in range(5))
    review.reject(owner, id=rejected)
    review.approve(owner, id=approved)
    pages = [call(owner, "list_proposals", limit=2, offset=offset) for offset in (0, 2, 4)]
    assert [item["id"] for page in pages for item in page["proposals"]] == [*pending, approved, rejected]
    assert [page["omitted"] for page in pages] == [3, 1, 0]


def test_a_reinstated_record_can_be_flagged_for_the_same_reason_again(agent, owner):
    id = publish(owner, "Use Redis")
    approve(owner, call(agent, "flag_record", id=id, reason="Outdated")["id"])
    records.reinstate(owner, id=id)

    again = call(agent, "flag_record", id=id, reason="Outdated")

    assert (again["status"], again["duplicate"]) == ("proposed", False)


def test_a_correction_whose_text_is_already_live_still_asks_to_retire_the_old_record(agent, owner):
    old, new = publish(owner, "Use Redis"), publish(owner, "Use Valkey")

    answer = call(agent, "store", type="decision", content="Use Valkey", supersedes=old)

    assert answer["status"] == "proposed"
    assert new in Proposal.objects.get(pk=answer["id"]).content
    approve(owner, answer["id"])
    assert contents(agent) == ["Use Valkey"]


def test_text_whose_record_moved_to_another_project_can_be_proposed_again(shop_agent, owner):
    first = propose(shop_agent, "Use JWT")
    records.edit(owner, id=approve(owner, first), changes={"project": "blog"})
    again = call(shop_agent, "store", type="decision", content="Use JWT")
    assert (again["status"], again["duplicate"], again["target_id"]) == ("proposed", False, None)

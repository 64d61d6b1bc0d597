import pytest

from governance import bulk_review, look_alikes, proposals, review
from governance.errors import Conflict, Forbidden, Invalid
from governance.models import Proposal
from governance.pending_index import pending_index
from tests.support import agent_actor, call, contents, person, propose, publish

PARAPHRASES = ["Tests use pytest", "pytest is our test runner", "Run the tests with pytest"]


@pytest.fixture(autouse=True)
def _new_index():
    pending_index.cache_clear()


def alike(actor, id):
    found = look_alikes.find(actor, proposals.get(actor, id))
    return {record.id for record, _ in found.approved} | {proposal.id for proposal in found.pending}


def test_paraphrases_are_grouped_and_one_action_keeps_one(owner, agent):
    ids = [propose(agent, text) for text in PARAPHRASES]
    propose(agent, "Invoices are numbered without gaps")
    for id in ids:
        assert alike(owner, id) == set(ids) - {id}
    kept, *rejected = bulk_review.keep(owner, id=ids[0], duplicates=ids)
    assert contents(agent) == PARAPHRASES[:1]
    assert [each.proposal.reason for each in rejected] == [f"Duplicate of {kept.proposal.target_id}."] * 2


def test_look_alikes_follow_the_queue(owner, agent):
    first = propose(agent, PARAPHRASES[0])
    assert alike(owner, first) == set()
    second = propose(agent, PARAPHRASES[1])
    assert alike(owner, first) == {second}
    record = review.approve(owner, id=second)["target_id"]
    assert alike(owner, first) == {record}
    review.undo(owner, id=second)
    assert alike(owner, first) == {second}
    review.reject(owner, id=second)
    assert alike(owner, first) == set()


def test_look_alikes_stay_within_the_reviewers_projects(owner, agent, shop_agent):
    wide, shop = propose(agent, PARAPHRASES[0]), propose(shop_agent, PARAPHRASES[1])
    blog = {propose(agent_actor("blog"), PARAPHRASES[2]), publish(owner, "Tests need pytest", project="blog")}
    assert alike(owner, wide) == {shop, *blog}
    assert alike(owner, shop) == {wide}
    assert alike(person("confined", "Reviewer", ["shop"]), wide) == {shop}


def test_without_a_model_shared_words_find_look_alikes(settings, owner, agent):
    settings.PALACE_MODEL = "none"
    old = publish(owner, "Payment webhooks are retried for 24 hours")
    assert alike(owner, propose(agent, "Payment webhooks are retried hours")) == {old}


def test_no_duplicate_is_rejected_unless_the_kept_one_is_approved(owner, agent):
    kept, duplicate = (propose(agent, text) for text in PARAPHRASES[:2])
    review.reject(owner, id=kept)
    with pytest.raises(Conflict):
        bulk_review.keep(owner, id=kept, duplicates=[duplicate])
    assert Proposal.objects.pending().get().id == duplicate


def test_bulk_leaves_out_what_must_be_read_alone(owner, agent):
    def note(type):
        return call(agent, "upsert_guidance", type=type, kind="commit", content="Sign off")["id"]

    ids = [note("instruction"), propose(agent, "long " * 20_000), "prop_unknown", note("suggestion")]
    planned = bulk_review.plan(owner, ids=ids, approving=True)
    assert Proposal.objects.pending().count() == 3
    done = bulk_review.approve_all(owner, ids=ids)
    assert [each.refusal for each in done] == [each.refusal for each in planned]
    assert [bool(each.receipt) for each in done] == [False, False, False, True]
    assert "binding instruction" in done[0].refusal
    assert bulk_review.reject_all(owner, ids=ids[:1])[0].receipt


def test_bulk_appends_to_one_note_are_undone_latest_first(owner, agent):
    ids = [call(agent, "upsert_guidance", type="suggestion", kind="x", content=text)["id"] for text in "AB"]
    receipts = [each.receipt for each in bulk_review.approve_all(owner, ids=ids)]
    assert [each.refusal for each in bulk_review.undo_all(owner, receipts=receipts)] == ["", ""]
    assert Proposal.objects.pending().count() == 2


def test_undo_never_takes_back_someone_elses_later_decision(owner, agent):
    id, other = propose(agent, "One"), person("other", "Reviewer")
    [mine] = bulk_review.reject_all(owner, ids=[id])
    review.undo(other, id=id)
    review.approve(other, id=id)
    [outcome] = bulk_review.undo_all(owner, receipts=[mine.receipt])
    assert "approved again since, by other" in outcome.refusal
    assert contents(agent) == ["One"]


def test_bulk_has_a_limit_and_needs_a_reviewer(owner, agent):
    with pytest.raises(Invalid, match="limit is 200"):
        bulk_review.approve_all(owner, ids=["prop_0"] * 201)
    with pytest.raises(Forbidden):
        bulk_review.approve_all(agent, ids=[propose(agent, "One")])

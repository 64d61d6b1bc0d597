"""The inbox as plain forms, which is also what its script posts."""

import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from governance import limits, look_alikes, records
from governance.models import Proposal, Record
from governance.search import engine
from palace.inbox.filters import ROWS
from tests.support import agent_actor, call, contents, make_user, propose, publish

UNTOUCHED = {"type": "decision", "project": "", "room": "", "title": "", "evidence": "", "tags": ""}


@pytest.fixture
def desk(client_for):
    return client_for()


def listed(response):
    return re.findall(r'<li data-id="(\w+)"', response.text)


def shown(response):
    return re.search(r'<article data-id="(\w+)"', response.text)[1]


def words(response):
    return html.unescape(response.text)


def status(id):
    return Proposal.objects.get(pk=id).status


def test_an_empty_palace_says_how_to_begin(desk):
    page = desk.get("/admin/").text
    assert all(f"palace {command}" in page for command in ("connect", "import", "demo"))


def test_the_queue_is_oldest_first_and_can_be_narrowed(desk, agent, shop_agent):
    wide = propose(agent, "Use UTC everywhere")
    shop = propose(shop_agent, "Prices are cents", type="learning")
    other = propose(agent_actor("blog", "agent:other"), "Posts use UTC")
    for query, expected in {
        "": [wide, shop, other],
        "project=shop": [shop],
        "project=-": [wide],
        "type=learning": [shop],
        "proposer=agent:other": [other],
        "q=utc+posts": [other],
        f"q={shop}": [shop],
        "q=%25": [],
    }.items():
        assert listed(desk.get(f"/admin/?{query}")) == expected, query


def test_approving_opens_the_next_and_offers_undo(desk, agent):
    _, second, third = (propose(agent, text) for text in ("One", "Two", "Three"))
    response = desk.post(f"/admin/inbox/{second}/approve/", follow=True)
    assert (shown(response), contents(agent)) == (third, ["Two"])
    receipt = re.search(r'name="receipt" value="(.*?)"', response.text)[1]
    response = desk.post("/admin/inbox/undo/", {"receipt": receipt}, follow=True)
    assert (shown(response), contents(agent)) == (second, [])


def test_the_agent_reads_the_reason(desk, agent):
    id = propose(agent, "Skip migrations in CI")
    desk.post(f"/admin/inbox/{id}/reject/", {"quick": "This is not correct.", "reason": "They catch bugs."})
    assert call(agent, "proposal_status", id=id)["reason"] == "This is not correct. They catch bugs."


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_untouched_editor_is_no_edit(desk, agent, line_end):
    content = f"One{line_end}two{line_end}"
    id = propose(agent, content, tags=["a, b"], evidence=["x.py", "y.py"], rationale="So\nthere")
    form = {
        "content": "One\r\ntwo\r\n",
        "tags": "a, b",
        "evidence": "x.py\r\ny.py",
        "rationale": "So\r\nthere",
    }
    desk.post(f"/admin/inbox/{id}/edit/", UNTOUCHED | form)
    assert (Proposal.objects.get().edit, contents(agent)) == ({}, [content])


def test_an_edit_changes_text_type_and_scope_and_keeps_the_original(desk, shop_agent):
    id = propose(shop_agent, "Tests are slow")
    form = {"content": "Auth tests\r\nare slow", "type": "learning", "project": "shop", "room": "src/auth"}
    desk.post(f"/admin/inbox/{id}/edit/", UNTOUCHED | form | {"tags": "ci, auth"})
    record = Record.objects.get()
    assert (record.content, record.title, record.type) == ("Auth tests\nare slow", "Auth tests", "learning")
    assert (record.scope, record.room, record.tags) == ("room", "src/auth", ["ci", "auth"])
    assert Proposal.objects.get().content == "Tests are slow"
    assert "What the reviewer changed" in desk.get(f"/admin/proposals/{id}/").text


def test_a_refused_edit_keeps_what_was_typed(desk, agent):
    id = propose(agent, "Tests are slow")
    response = desk.post(f"/admin/inbox/{id}/edit/", UNTOUCHED | {"content": "My wording", "room": "src"})
    assert "project: is needed for room scope" in response.text
    assert "My wording</textarea>" in response.text
    assert status(id) == "proposed"


def test_an_instruction_is_marked_binding_and_can_be_approved_as_a_suggestion(desk, shop_agent):
    id = call(shop_agent, "upsert_guidance", type="instruction", kind="commit", content="Sign off")["id"]
    assert "<b>Binding.</b>" in desk.get("/admin/").text
    desk.post(f"/admin/inbox/{id}/edit/", {"content": "Sign off", "type": "suggestion", "project": "shop"})
    assert Proposal.objects.get().target_id == "projects/shop/suggestions/commit.md"


def test_a_supersession_is_a_diff_until_it_goes_stale(desk, owner, agent):
    old = publish(owner, "Queue is RabbitMQ")
    id = propose(agent, "Queue is SQS", supersedes=old)
    assert "Queue is <del>RabbitMQ</del><ins>SQS</ins>" in desk.get("/admin/").text
    records.edit(owner, id=old, changes={"content": "Queue is Kafka"})
    page = desk.get("/admin/").text
    assert "This is stale" in page
    assert f"{id}/approve/" not in page
    assert "This is stale" in desk.post(f"/admin/inbox/{id}/approve/", follow=True).text


def test_a_replacement_in_a_narrower_scope_warns(desk, owner, shop_agent):
    propose(shop_agent, "Queue is SQS", supersedes=publish(owner, "Queue is RabbitMQ"), scope="project")
    assert "Agents outside shop would lose it" in desk.get("/admin/").text


def test_a_successor_replaces_only_the_version_that_was_on_screen(desk, owner, agent):
    old, id = publish(owner, "Queue is RabbitMQ"), propose(agent, "Queue is SQS")
    records.edit(owner, id=old, changes={"content": "Queue is Kafka"})
    for version in ("1", "0", "", "x"):
        desk.post(f"/admin/inbox/{id}/approve/", {"supersedes": f"{old}@{version}"})
        assert status(id) == "proposed"
    desk.post(f"/admin/inbox/{id}/approve/", {"supersedes": f"{old}@2"})
    assert contents(agent) == ["Queue is SQS"]


def test_each_role_gets_what_it_may(client_for, agent, shop_agent):
    wide, shop, blog = (
        propose(agent, "Wide"),
        propose(shop_agent, "Shop"),
        propose(agent_actor("blog"), "Blog"),
    )
    viewer = client_for(make_user("viewer", "Viewer"))
    page = viewer.get("/admin/")
    assert listed(page) == [wide, shop, blog]
    assert "/approve/" not in page.text
    for path in (f"{wide}/approve", f"{wide}/reject", f"{wide}/edit", "undo", "bulk"):
        assert viewer.post(f"/admin/inbox/{path}/").status_code == 403
    confined = client_for(make_user("confined", "Reviewer", ["shop"]))
    assert listed(confined.get("/admin/")) == [shop]
    assert "blog" not in confined.get("/admin/").text
    for path in (f"?id={blog}", f"inbox/{blog}/item/", f"inbox/{shop}/beside/{blog}/", f"proposals/{blog}/"):
        assert confined.get(f"/admin/{path}").status_code == 404
    for id in (wide, blog):
        confined.post(f"/admin/inbox/{id}/approve/")
        assert status(id) == "proposed"


def test_bulk_confirms_then_reports_each_outcome(desk, owner, agent):
    old = publish(owner, "Queue is RabbitMQ")
    ids = [propose(agent, "One"), propose(agent, "Queue is SQS", supersedes=old), propose(agent, "Three")]
    confirmation = desk.post("/admin/inbox/bulk/", {"id": ids, "decision": "approve"})
    assert "3 included" in confirmation.text
    assert {status(id) for id in ids} == {"proposed"}
    records.retire(owner, id=old)
    report = desk.post("/admin/inbox/bulk/", {"id": ids, "decision": "approve", "confirmed": ""})
    assert [status(id) for id in ids] == ["approved", "proposed", "approved"]
    assert "Approved 2 of 3" in report.text
    assert f"This is stale: {old} is now retired." in report.text


def test_a_decided_proposal_has_a_timeline_and_can_be_reopened(desk, agent):
    id = propose(agent, "Skip migrations")
    propose(agent, "Skip migrations")
    desk.post(f"/admin/inbox/{id}/reject/", {"reason": "They catch bugs"})
    assert "They catch bugs" in desk.get("/admin/proposals/?status=rejected").text
    assert id not in desk.get("/admin/proposals/?status=approved").text
    assert "Already rejected by owner" in desk.get(f"/admin/?id={id}").text
    page = desk.get(f"/admin/proposals/{id}/").text
    assert re.findall(r"</b> ([\w ]+)", page) == ["proposed it", "proposed it again", "rejected it"]
    desk.post("/admin/inbox/undo/", {"receipt": re.search(r'name="receipt" value="(.*?)"', page)[1]})
    assert status(id) == "proposed"


@pytest.mark.parametrize("accept", ["text/html", "application/json"])
@pytest.mark.parametrize("junk", ["", "\0", "x" * 20_000, "prop_0@", "<b>"], ids=lambda junk: repr(junk[:8]))
def test_junk_is_refused_without_a_crash(desk, agent, junk, accept):
    id = propose(agent, "One")
    fields = ("id", "q", "after", "page", "status", "project", "undo", "receipt", "supersedes", "duplicate")
    given = dict.fromkeys(fields, junk)
    for path in ("", "inbox/rows/", "proposals/"):
        assert desk.get(f"/admin/{path}", given).status_code in (200, 400, 404)
    for path in ("undo", "bulk", f"{id}/edit", f"{id}/approve"):
        assert desk.post(f"/admin/inbox/{path}/", given, headers={"Accept": accept}).status_code in (200, 302)
    assert status(id) == "proposed"


def test_the_largest_proposal_is_shown_to_its_last_word(desk, agent):
    propose(agent, "word " * (limits.TEXT_BYTES // 5 - 2) + "LAST")
    assert "word LAST</span></pre>" in desk.get("/admin/").text


def test_every_row_of_a_long_queue_can_be_reached(desk, agent):
    ids = [propose(agent, f"Rule {number}") for number in range(ROWS + 5)]
    assert listed(desk.get("/admin/")) == ids[:ROWS]
    assert listed(desk.get(f"/admin/?id={ids[ROWS]}")) == ids[ROWS:]
    Proposal.objects.update(created_at=Proposal.objects.first().created_at)
    rest = desk.get(f"/admin/inbox/rows/?after={sorted(ids)[ROWS - 1]}").json()
    assert re.findall(r'<li data-id="(\w+)"', rest["html"]) == sorted(ids)[ROWS:]


def test_query_counts_do_not_grow_with_the_queue(desk, owner, agent):
    def counts():
        id = Proposal.objects.pending().earliest("created_at").id
        requests = [(desk.get, path) for path in ("", "inbox/rows/", f"inbox/{id}/item/", "proposals/")]
        for send, path in [*requests, (desk.post, f"inbox/{id}/approve/")]:
            with CaptureQueriesContext(connection) as queries:
                send(f"/admin/{path}")
            yield len(queries)
        look_alikes.find(owner, Proposal.objects.pending().earliest("created_at"))
        with CaptureQueriesContext(connection) as queries:
            look_alikes.find(owner, Proposal.objects.pending().earliest("created_at"))
        yield len(queries)

    def add(numbers):
        for number in numbers:
            call(owner, "approve_proposal", id=propose(agent, f"Old rule {number}"))
            propose(agent, f"New rule {number}")

    add(range(4))
    few = list(counts())
    add(range(4, 2 * ROWS))
    assert list(counts()) == few


def test_the_queue_opens_while_the_model_is_still_loading(transactional_db, desk, agent):
    id = propose(agent, "Tests use pytest")
    with engine._loading:
        page = desk.get("/admin/")
    assert shown(page) == id
    assert "Still looking for look-alikes" in words(page)


def test_a_long_look_alike_shows_the_passage_that_is_alike(transactional_db, desk, owner, agent):
    filler = "Invoices are numbered without gaps, and each is kept for ten years. " * 13
    publish(owner, f"{filler}\n\nWebhooks are retried for 24 hours.", title="Operations")
    id = propose(agent, "Webhooks are retried for 72 hours.")
    look_alikes.find(owner, Proposal.objects.get())
    assert "retried for <del>24</del><ins>72</ins> hours" in desk.get(f"/admin/inbox/{id}/look-alikes/").text

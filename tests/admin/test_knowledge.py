import html
import json
import re

import pytest

from governance import records, staleness
from governance.models import AuditEntry, Proposal, Record
from tests.admin.forms import messages_of, submit
from tests.support import approve, call, contents, publish

pytestmark = pytest.mark.usefixtures("owner")


def titles(client, path, **filters):
    return [
        html.unescape(title)
        for title in re.findall(r'class="name"[^>]*>(.*?)<', client.get(path, filters).text)
    ]


def page_of(id, step=""):
    return f"/admin/knowledge/record/{id}/{step}{'/' * bool(step)}"


def test_each_type_has_a_section_and_filters_narrow_it(owner, client_for):
    publish(owner, "Everywhere")
    publish(owner, "In the shop", project="shop", type="learning")
    publish(owner, "In auth", project="shop", room="src/auth")
    publish(owner, "In the blog", project="blog")
    records.retire(owner, id=publish(owner, "Gone"))
    client, everything = client_for(), "/admin/knowledge/"

    assert titles(client, everything) == ["In the blog", "In auth", "In the shop", "Everywhere"]
    assert titles(client, "/admin/knowledge/learnings/") == ["In the shop"]
    assert titles(client, everything, project="blog") == ["In the blog", "Everywhere"]
    assert titles(client, everything, project="-") == ["Everywhere"]
    assert "In auth" in titles(client, everything, project="shop", room="src/auth/jwt.py")
    assert "In auth" not in titles(client, everything, project="shop", room="src/authz")
    assert titles(client, everything, status="retired") == ["Gone"]


def test_search_is_the_agents_own_and_an_id_opens_its_record(owner, shop_agent, client_for):
    id = publish(owner, "Use JWT for auth", project="shop")
    publish(owner, "Sessions are checked by the auth gateway")
    publish(owner, "Money is held as integer cents")
    client = client_for()

    found = titles(client, "/admin/knowledge/", q="auth", project="shop")
    assert found == contents(shop_agent, query="auth")
    assert len(found) == 2
    assert client.get("/admin/knowledge/", {"q": f" {id.upper()} "}).url == page_of(id)


def test_direct_entry_is_live_at_once_and_drops_other_types_fields(shop_agent, owner, client_for):
    publish(owner, "Makes the project", project="shop", room="elsewhere")
    typed = {
        "type": "fragment",
        "content": "a = 1\nb = 2",
        "language": "python",
        "rationale": "Hidden by now",
    }
    submit(client_for(), "/admin/knowledge/new/", **typed, project="shop", room="./src\\jobs/", tags="db, ci")

    [record] = call(shop_agent, "recall", type="fragment")["records"]
    assert (record["content"], record["room"], record["tags"]) == ("a = 1\nb = 2", "src/jobs", ["db", "ci"])
    assert "rationale" not in record


def test_a_refused_entry_keeps_what_was_typed(client_for):
    response = submit(client_for(), "/admin/knowledge/new/", content="Keep me\u202e", title="And me")
    assert "Content has the invisible character U+202E" in response.text
    assert 'value="And me"' in response.text
    assert not Record.objects.exists()


@pytest.mark.parametrize("content", ["One\nTwo\n", "One\r\nTwo", "\n\n  Indented\rOld Mac  "])
def test_an_untouched_form_is_no_edit_and_one_touched_field_spares_the_rest(owner, client_for, content):
    id = publish(owner, content, tags=["a, b", "two\nlines"], evidence=["x\ny"], rationale="Because\r\nso")
    before, client = call(owner, "recall", id=id)["records"][0], client_for()

    assert messages_of(submit(client, page_of(id, "edit"))) == ["Nothing changed."]
    submit(client, page_of(id, "edit"), title="Named")

    assert call(owner, "recall", id=id)["records"] == [before | {"title": "Named"}]
    assert Record.objects.get().version == 2


def test_an_edit_renames_a_derived_title_and_can_move_the_record(owner, client_for):
    id = publish(owner, "Old words", project="shop", room="src")
    submit(client_for(), page_of(id, "edit"), content="New words", project="", room="")
    record = Record.objects.get()
    assert (record.title, record.scope, record.project, record.room) == ("New words", "palace", "", "")


def test_an_edit_does_not_overwrite_a_newer_version_unless_told_to(owner, agent, client_for):
    id, client = publish(owner, "Retry twice"), client_for()
    opened = client.get(page_of(id, "edit"))
    records.edit(owner, id=id, changes={"content": "Retry thrice"})

    refused = submit(client, opened, content="Retry never")
    assert "<del>twice</del><ins>thrice</ins>" in refused.text
    assert "This is stale" in submit(client, refused).text
    assert contents(agent) == ["Retry thrice"]

    submit(client, refused, "Replace version 2 with mine")
    assert contents(agent) == ["Retry never"]


def test_preview_writes_nothing(owner, client_for):
    id, client = publish(owner, "Plain"), client_for()
    for path in (page_of(id, "edit"), "/admin/knowledge/new/"):
        assert "<strong>bold</strong>" in submit(client, path, "Preview", content="Now **bold**").text
    assert [(record.content, record.version) for record in Record.objects.all()] == [("Plain", 1)]


def test_history_shows_each_change_and_restores_only_over_what_was_seen(owner, agent, client_for):
    id, client = publish(owner, "Retry twice", title="Retries"), client_for()
    records.edit(owner, id=id, changes={"content": "Retry thrice"})
    history = client.get(page_of(id, "history"))
    assert "<del>twice</del><ins>thrice</ins>" in history.text

    submit(client, history, "Restore version 1")
    assert contents(agent) == ["Retry twice"]
    records.edit(owner, id=id, changes={"content": "Retry once"})
    assert "stale" in messages_of(submit(client, history, "Restore version 1"))[0]
    assert contents(agent) == ["Retry once"]


def test_a_successor_replaces_its_record_and_each_page_shows_the_chain(owner, agent, client_for):
    first, client = publish(owner, "Queue is RabbitMQ"), client_for()
    second = publish(owner, "Queue is SQS", supersedes=first)
    submit(client, f"/admin/knowledge/new/?supersedes={second}", content="Queue is Kafka")

    assert contents(agent) == ["Queue is Kafka"]
    assert re.search(r"Succession.*RabbitMQ.*This record.*Kafka", client.get(page_of(second)).text, re.S)


def test_a_successor_of_a_record_that_has_moved_on_is_refused(owner, agent, client_for):
    id, client = publish(owner, "Queue is RabbitMQ"), client_for()
    opened = client.get(f"/admin/knowledge/new/?supersedes={id}")
    records.edit(owner, id=id, changes={"content": "Queue is SQS"})
    assert "This is stale" in submit(client, opened, content="Queue is Kafka").text
    records.retire(owner, id=id)
    assert "Queue is Kafka" in submit(client, opened, content="Queue is Kafka").text
    assert contents(agent) == []


def test_retire_reinstate_and_send_back(owner, agent, client_for):
    id, heir, client = publish(owner, "Deploy on Fridays"), publish(owner, "Deploy any day"), client_for()
    assert "No record has this id" in submit(client, page_of(id, "retire"), successor="dec_nothing").text

    submit(client, page_of(id, "retire"), reason="Outdated", successor=heir)
    assert call(agent, "recall", id=id)["successor"] == heir
    assert AuditEntry.objects.get(action="record.retire").interface == "admin"

    submit(client, page_of(id), "Reinstate")
    assert "Deploy on Fridays" in contents(agent)

    submit(client, page_of(id), "Send back to the queue")
    assert contents(agent) == ["Deploy any day"]
    assert approve(owner, Proposal.objects.pending().get().id) == id


def test_a_stale_record_is_listed_until_it_is_confirmed_or_edited(owner, shop_agent, client_for):
    ids = [publish(owner, text, project="shop", evidence=["app.py:1-2"]) for text in ("One", "Two", "Three")]
    for id in ids:
        pins = json.dumps({"app.py:1-2": {"stale": "vanished", "found": None}})
        staleness.mark_record(owner, id=id, version=1, pins=pins)
    client = client_for()
    listed = client.get("/admin/knowledge/stale/")
    assert re.search(r"app.py:1-2</span> <span[^>]*>vanished", listed.text)

    submit(client, listed, "Still right")
    submit(client, page_of(ids[1], "edit"), content="Two, corrected")
    submit(client, page_of(ids[2], "edit"), tags="later", confirm=[])

    still_stale = [record["id"] for record in call(shop_agent, "recall")["records"] if record.get("stale")]
    assert (
        still_stale
        == [record.id for record in client.get("/admin/knowledge/stale/").context["rows"]]
        == ids[2:]
    )

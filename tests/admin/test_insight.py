"""The agent view, Health and the audit log."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from governance import read_log, records, review
from governance.models import AuditEntry, Proposal, Usage
from tests.admin.forms import submit
from tests.support import agent_actor, approve, call, contents, propose, publish


def test_the_agent_view_is_what_an_agent_gets_and_counts_as_no_read(owner, shop_agent, client_for):
    publish(owner, "Commit messages name the ticket", project="shop")
    publish(owner, "Commit auth changes alone", project="shop", room="src/auth")
    publish(owner, "Commit billing changes alone", project="shop", room="src/billing")
    publish(owner, "Commit blog posts on Mondays", project="blog")
    propose(shop_agent, "Commit anything, unreviewed")
    call(owner, "upsert_guidance", type="instruction", kind="commit", content="Use the imperative")
    intent, room = "commit changes", "src/auth/jwt.py"

    page = client_for().get("/admin/agent-view/", {"intent": intent, "project": "shop", "room": room})
    read_log.flush()

    assert not AuditEntry.objects.filter(returned__isnull=False).exists()
    shown = {name: json.loads(page.context[name]["exact"]) for name in ("route", "bundle", "brief")}
    assert shown == {
        "route": call(shop_agent, "get_route", intent=intent, room=room),
        "bundle": call(shop_agent, "resolve_action", intent=intent),
        "brief": call(shop_agent, "brief", intent=intent, paths=[room]),
    }
    assert "Use the imperative" in page.text
    assert "Commit auth changes alone" in page.text
    assert len(page.context["route"]["scored"]) == len(shown["route"]["nodes"])
    for node, _, parts in page.context["route"]["scored"]:
        assert sum(part.score for part in parts) == pytest.approx(node["score"], abs=0.001)


def test_health_counts_the_queue_the_weeks_and_each_proposer(owner, client_for):
    careful, hasty = agent_actor(name="agent:careful"), agent_actor(name="agent:hasty")
    approve(owner, propose(careful, "One"))
    approve(owner, propose(hasty, "Two"))
    for text in ("Three", "Four", "Five"):
        review.reject(owner, id=propose(hasty, text))
    long_ago = timezone.now() - timedelta(weeks=2)
    Proposal.objects.filter(pk=propose(careful, "Six")).update(created_at=long_ago)

    shown = client_for().get("/admin/health/").context

    assert shown["queue"] == (1, 1, long_ago)
    weeks = [column.week[1:] for column in shown["chart"].columns]
    assert weeks == [(0, 0, 0)] * 9 + [(1, 0, 0), (0, 0, 0), (5, 2, 3)]
    assert [(row.proposer, row.percent) for row in shown["acceptance"]] == [
        ("agent:hasty", 25),
        ("agent:careful", 100),
    ]
    proposed, approved, rejected = shown["chart"].columns[-1].bars
    assert proposed.height == pytest.approx(approved.height + rejected.height)
    assert rejected.y == pytest.approx(proposed.y)


def test_health_lists_the_most_and_the_never_recalled(owner, agent, client_for):
    often, once, retired, never = (publish(owner, text) for text in ("Often", "Once", "Retired", "Never"))
    for id in (often, often, once, retired, retired, retired):
        call(agent, "recall", id=id)
    records.retire(owner, id=retired)
    read_log.flush()
    client = client_for()

    shown = client.get("/admin/health/").context
    assert [(record.id, usage.reads) for record, usage in shown["most_recalled"]] == [(often, 2), (once, 1)]
    assert ([record.id for record in shown["unread"]], shown["unread_count"]) == ([never], 1)
    assert [row["record"].id for row in client.get("/admin/knowledge/never-recalled/").context["rows"]] == [
        never
    ]
    assert Usage.objects.count() == 3


def asked(client):
    read_log.flush()
    return [question for question, _ in client.get("/admin/health/questions/").context["questions"]]


def test_a_missed_question_is_one_click_from_its_answer(shop_agent, client_for):
    for query in ("Which region?", "How is tax rounded?", "how is  tax rounded"):
        call(shop_agent, "recall", query=query)
    client = client_for()
    tax, region = asked(client)
    assert (tax.times, region.times) == (2, 1)
    link = f"/admin/knowledge/new/?question={tax.id}"
    assert link in client.get("/admin/health/").text

    submit(client, link, content="Half up, on each line")

    assert contents(shop_agent, query="How is tax rounded?") == ["Half up, on each line"]
    assert contents(agent_actor("blog")) == []
    assert asked(client) == [region]


def test_a_dismissed_question_returns_when_it_is_missed_again(agent, client_for):
    call(agent, "recall", query="Which region?")
    client = client_for()
    assert asked(client)
    submit(client, "/admin/health/questions/", "Dismiss")
    assert asked(client) == []
    call(agent, "recall", query="which region")
    assert [question.times for question in asked(client)] == [1]


def test_the_audit_log_filters_and_shows_what_changed(owner, shop_agent, client_for):
    id = publish(owner, "Retry twice", project="shop", title="Retries")
    records.edit(owner, id=id, changes={"content": "Retry thrice"})
    call(shop_agent, "recall", id=id)
    call(shop_agent, "get_route", intent="zymurgy")
    read_log.flush()
    client = client_for()

    def actions(**filters):
        return [entry.action for entry in client.get("/admin/audit/", filters).context["entries"]]

    assert actions(target=id) == ["read.recall", "record.edit", "record.create"]
    assert actions(project="shop", show="changes") == ["record.edit", "record.create"]
    assert actions(show="reads") == actions(actor="agent:test") == ["read.get_route", "read.recall"]
    assert actions(show="misses") == ["read.get_route"]
    assert actions(action="record.edit", until=timezone.now().date()) == ["record.edit"]
    assert actions(until="2001-01-01") == []
    edit = AuditEntry.objects.get(action="record.edit")
    assert "<del>twice</del><ins>thrice</ins>" in client.get(f"/admin/audit/{edit.id}/").text
    assert client.post(f"/admin/audit/{edit.id}/").status_code == 405


def test_the_audit_log_pages_through_every_entry_without_counting(
    palace, client_for, django_assert_max_num_queries
):
    AuditEntry.objects.bulk_create(AuditEntry(actor="many", action="read.recall") for _ in range(120))
    client, seen, before = client_for(), [], ""
    while before is not None:
        with django_assert_max_num_queries(10) as captured:
            shown = client.get("/admin/audit/", {"actor": "many", "before": before}).context
        assert not any("COUNT(" in query["sql"] and "audit" in query["sql"] for query in captured)
        seen, before = seen + [entry.id for entry in shown["entries"]], shown["older"]
    assert seen == list(AuditEntry.objects.filter(actor="many").order_by("-id").values_list("id", flat=True))

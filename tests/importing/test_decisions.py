import pytest

from governance import records
from governance.models import AuditEntry, Proposal, Record
from tests.support import approve, call, contents


def adr(title, status, decision="We will do it."):
    stated = f"## Status\n\n{status}\n\n" if status else ""
    return f"# {title}\n\n{stated}## Context\n\nIt came up.\n\n## Decision\n\n{decision}\n"


@pytest.fixture
def folder(shop):
    shop.write("docs/adr/0001-rabbit.md", adr("RabbitMQ", "Superseded by [2. Kafka](0002-kafka.md)"))
    shop.write("docs/adr/0002-kafka.md", adr("Kafka", "Superseded by ADR-3"))
    shop.write("docs/adr/0003-sqs.md", adr("SQS", "Accepted"))
    shop.write("docs/adr/0004-tabs.md", adr("Tabs", ""))
    shop.write("docs/adr/0005-mongo.md", adr("Mongo", "Rejected"))
    shop.write("docs/adr/0006-ftp.md", adr("FTP", "Deprecated"))
    shop.write("docs/adr/0007-rust.md", "---\nstatus: on hold\n---\n" + adr("Rust", ""))
    shop.write("docs/adr/template.md", adr("Title", "Accepted"))
    shop.write("docs/adr/README.md", "# Decisions\n")
    shop.write("docs/guide.md", "# Guide\n\nStatus: accepted\n")
    shop.write("docs/001-intro.md", "# Intro\n")
    shop.write("node_modules/lib/docs/adr/0001-theirs.md", adr("Theirs", "Accepted"))


def test_only_what_its_authors_accepted_goes_live(shop, folder):
    done = shop.take("--approve")
    assert done.data["counts"] == {
        "approved": 2, "queued": 1, "archived": 4, "unchanged": 0, "skipped": 2, "failed": 0
    }  # fmt: skip
    assert shop.live() == ["SQS", "Tabs"]
    assert Record.objects.get(title="SQS").evidence == ["docs/adr/0003-sqs.md"]
    assert "Status: on hold" in Proposal.objects.pending().get().content
    assert done.item("template.md")["reason"] == "it is a template"


def test_a_superseded_record_names_its_successor(shop, folder):
    done = shop.take("--approve")
    assert (
        call(shop.agent, "recall", id=done.item("rabbit.md")["id"])["successor"] == done.item("sqs.md")["id"]
    )


def test_approving_the_whole_queue_makes_nothing_dropped_live(shop, folder, owner):
    assert shop.take().item("rabbit.md")["reason"] == "superseded by docs/adr/0003-sqs.md"
    assert shop.live() == []
    for proposal in Proposal.objects.all():
        approve(owner, proposal.id)
    assert shop.live() == ["Rust", "SQS", "Tabs"]


@pytest.mark.parametrize("options", [(), ("--approve",)])
def test_a_dry_run_and_a_second_run_add_nothing(shop, folder, options):
    dry = shop.take("--dry-run", *options)
    assert not Record.objects.exists()
    assert not Proposal.objects.exists()
    assert shop.take(*options).outcomes == dry.outcomes
    entries = AuditEntry.objects.count()
    assert set(shop.take(*options, path="docs/adr").outcomes.values()) == {"unchanged", "skipped"}
    assert AuditEntry.objects.count() == entries


def test_a_changed_file_becomes_a_proposed_successor(shop, owner):
    shop.write("adr/1.md", adr("Queue", "Accepted", "Use RabbitMQ."))
    old = shop.take("--approve").item("1.md")["id"]
    for queue in ("Kafka", "SQS"):
        shop.write("adr/1.md", adr("Queue", "Accepted", f"Use {queue}."))
        assert shop.take().outcomes == {"adr/1.md": "queued"}
    assert "RabbitMQ" in contents(shop.agent)[0]
    new = approve(owner, Proposal.objects.pending().get(subject=old).id)
    assert call(shop.agent, "recall", id=old)["successor"] == new
    assert ["SQS" in content for content in contents(shop.agent)] == [True]


@pytest.mark.parametrize("queue_first", [False, True])
def test_the_live_record_follows_its_file_there_and_back(shop, queue_first):
    for queue in ("RabbitMQ", "SQS", "RabbitMQ"):
        shop.write("adr/1.md", adr(queue, "Accepted"))
        if queue_first:
            shop.take()
        assert shop.take("--approve").outcomes == {"adr/1.md": "approved"}
        assert shop.live() == [queue]
        assert not Proposal.objects.pending().exists()


def test_what_people_did_since_stands_until_the_file_changes(shop, folder, owner):
    done = shop.take("--approve")
    records.edit(owner, id=done.item("sqs.md")["id"], changes={"title": "FIFO", "content": "Use SQS FIFO."})
    records.retire(owner, id=done.item("tabs.md")["id"])
    call(owner, "reject_proposal", id=done.item("rust.md")["id"])
    assert set(shop.take("--approve").outcomes.values()) == {"unchanged", "skipped"}
    assert shop.live() == ["FIFO"]


def test_a_record_is_retired_once_its_successor_says_so(shop):
    shop.write("adr/0001-a.md", adr("RabbitMQ", "Accepted"))
    old = shop.take("--approve").item("a.md")["id"]
    shop.write("adr/0002-b.md", adr("SQS", "Proposed\n\nSupersedes [1. RabbitMQ](0001-a.md)"))
    assert shop.take("--approve").item("a.md")["outcome"] == "unchanged"
    shop.write("adr/0002-b.md", adr("SQS", "Accepted\n\nSupersedes [1. RabbitMQ](0001-a.md)"))
    assert [shop.take().item("a.md")["outcome"] for _ in "12"] == ["queued", "unchanged"]
    assert shop.live() == ["RabbitMQ"]
    new = shop.take("--approve").item("b.md")["id"]
    assert (shop.live(), call(shop.agent, "recall", id=old)["successor"]) == (["SQS"], new)
    assert not Proposal.objects.pending().exists()


def test_a_file_that_is_rejected_while_it_waits_leaves_the_queue(shop):
    for status in ("Proposed", "Rejected"):
        shop.write("adr/1.md", adr("Mongo", status))
        shop.take()
    assert not Proposal.objects.pending().exists()


def test_records_that_supersede_each_other_both_stay_out(shop):
    shop.write("adr/1.md", adr("A", "Superseded by ADR 2"))
    shop.write("adr/2.md", adr("B", "Superseded by ADR 1"))
    assert contents(shop.agent, id=shop.take("--approve").item("1.md")["id"]) == shop.live() == []


def test_an_unreadable_file_is_named_and_the_rest_are_imported(shop, tmp_path):
    (tmp_path / "outside.md").write_text(adr("Outside", "Accepted"))
    shop.write("adr/1.md", "\ufeff" + adr("Good", "Accepted").replace("\n", "\r\n"))
    shop.write("adr/2.md", adr("Café", "Accepted").encode("utf-16"))
    shop.write("adr/3.md", adr("postgres://app:hunter2x9@db.internal/shop", "Accepted"))
    shop.write("adr/4.md", "x" * 2_000_000)
    (shop.root / "adr/5.md").symlink_to("5.md")
    (shop.root / "adr/6.md").symlink_to(tmp_path / "outside.md")
    done = shop.run("import", ".", "missing.md", "--approve", "--json")
    failed = [path for path, outcome in done.outcomes.items() if outcome == "failed"]
    assert sorted(failed) == ["adr/2.md", "adr/3.md", "adr/4.md", "adr/5.md", "missing.md"]
    assert (done.code, shop.live(), "outside" in done.item("6.md")["reason"]) == (1, ["Good"], True)
    assert "hunter2" not in done.output


def test_files_of_one_name_in_two_folders_do_not_succeed_each_other(shop, tmp_path):
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "0001-start.md").write_text(f"# {name}\n\nText")
        shop.take("--approve", path=tmp_path / name)
    assert shop.live() == ["one", "two"]


def test_a_folder_of_other_documents_is_not_taken_for_decisions(shop, folder):
    done = shop.take("--approve", path="docs")
    assert done.outcomes["docs/guide.md"] == "skipped"
    assert shop.take("--approve", path="docs/guide.md").outcomes == {"docs/guide.md": "approved"}

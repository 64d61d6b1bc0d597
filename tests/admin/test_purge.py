import json
import sqlite3
from contextlib import closing

import pytest
from django.db import connection

from governance import look_alikes, read_log, records, review
from governance.errors import Conflict, Forbidden, Invalid
from governance.models import AuditEntry, Proposal, Record
from governance.pending_index import pending_index
from governance.search.models import PassageTokens, TextFeatures
from guidance import notes
from palace import purge
from tests.installation import POSTGRES
from tests.support import approve, call, contents, person, propose, publish

# It has no published shape, so screening lets it in.
SECRET = "Tangerine-Walrus-4711"
NOTE = "instructions/global/deploy.md"

pytestmark = pytest.mark.usefixtures("transactional_db")


def everything_stored():
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names(cursor)
        return "".join(
            repr((cursor.execute(f"SELECT * FROM {table}"), cursor.fetchall())[1]) for table in tables
        )


def holders(folder, text):
    files = (file for file in folder.rglob("*") if file.is_file())
    return [file.name for file in files if text.lower().encode() in file.read_bytes().lower()]


def test_no_table_or_note_file_keeps_the_secret(owner, shop_agent, settings):
    edited = publish(owner, f"Staging signs in with {SECRET}", tags=[SECRET], rationale=f"Since {SECRET}")
    records.edit(owner, id=edited, changes={"content": "Staging signs in by SSO", "tags": []})
    review.approve(owner, id=propose(shop_agent, "Use the vault"), edit={"content": f"Use {SECRET}"})
    review.reject(owner, id=propose(shop_agent, "Cache builds"), reason=f"Try {SECRET}")
    propose(shop_agent, "Pending", room=f"keys/{SECRET}", evidence=[f"saw {SECRET}"], title=SECRET)
    call(shop_agent, "flag_record", id=edited, reason=f"It leaks {SECRET}")
    call(shop_agent, "recall", query=f"what is {SECRET}")
    call(shop_agent, "recall", id=SECRET)
    call(shop_agent, "upsert_guidance", type="suggestion", kind="deploy", content=f"Export {SECRET}")
    first = notes.save(owner, path=NOTE, text=f"Old {SECRET}\n", revision="")
    notes.save(owner, path=NOTE, text=f"Deploy with {SECRET}\n", revision=first.revision)
    unread = settings.PALACE_VAULT / "projects/blog/workflows/ship.md"
    unread.parent.mkdir(parents=True)
    unread.write_bytes(f"---\r\ntitle: {SECRET}\r\n---\r\nShip it\r\n".encode())

    result = purge.purge(owner, secret=SECRET)

    assert result["left"] == []
    assert SECRET.lower() not in (everything_stored() + json.dumps(result)).lower()
    assert holders(settings.PALACE_VAULT, SECRET) == []
    assert unread.read_bytes() == b"---\r\ntitle: PURGED\r\n---\r\nShip it\r\n"
    assert call(shop_agent, "read_note", path=NOTE)["body"] == "Deploy with PURGED"
    assert set(contents(shop_agent)) == {"Staging signs in by SSO", "Use PURGED"}
    assert records.restore(owner, id=edited, number=1).content == "Staging signs in with PURGED"
    assert AuditEntry.objects.get(action="secret.purge").after["records"] == 2


@pytest.mark.parametrize(
    ("secret", "content", "part"),
    [
        ("k9" * 80, "k9" * 80, "k9k9k9"),
        ("correct horse battery staple", f"{'word ' * 16}correct horse battery staple", "correct horse"),
        ("first-half-A1\r\nsecond-half-B2\r\n", "first-half-A1\nsecond-half-B2", "first-half"),
        ('pä"ss\\wört%_', 'Log in with pä"ss\\wört%_ today', "wört"),
        ("秘密のあいことば", "合言葉は秘密のあいことば", "あいことば"),
    ],
    ids=["longer than a title", "cut at a word", "two lines", "escaped in JSON", "no ASCII"],
)
def test_no_part_survives_in_a_derived_title_or_in_json(owner, agent, secret, content, part):
    call(agent, "flag_record", id=approve(owner, propose(agent, content)), reason="It leaks")

    purge.purge(owner, secret=secret)

    stored = everything_stored()
    assert part not in stored
    assert json.dumps(part)[1:-1].replace("\\", "\\\\") not in stored
    assert Record.objects.get().title.endswith(("PURGED", "PURGED today"))


def test_search_forgets_the_secret_and_what_was_derived_from_it(owner, agent):
    id = publish(owner, f"Staging signs in with {SECRET}")
    assert contents(agent, query=SECRET)
    read_log.flush()
    digest = Record.objects.get(pk=id).text_digest
    assert TextFeatures.objects.filter(key__startswith=digest).exists()

    purge.purge(owner, secret=SECRET)

    assert not TextFeatures.objects.filter(key__startswith=digest).exists()
    assert not PassageTokens.objects.filter(key__startswith=digest).exists()
    assert contents(agent, query=SECRET) == []
    assert contents(agent, query="staging") == ["Staging signs in with PURGED"]


def test_a_record_that_becomes_anothers_twin_is_retired_in_its_favour(owner, agent):
    clean, leaky = publish(owner, "The key is PURGED"), publish(owner, f"The key is {SECRET}")
    purge.purge(owner, secret=SECRET)
    assert call(agent, "recall", id=leaky)["successor"] == clean


def test_an_open_form_or_a_repeating_agent_cannot_bring_it_back(owner, agent):
    id = approve(owner, propose(agent, f"The key is {SECRET}"))
    purge.purge(owner, secret=SECRET)

    with pytest.raises(Conflict):
        records.edit(owner, id=id, changes={"content": f"Our key is {SECRET}"}, version=1)
    propose(agent, f"The key is {SECRET}")
    assert not Proposal.objects.filter(content__contains=SECRET).exists()


def test_what_it_cannot_rewrite_is_reported_and_left_whole(owner, settings):
    id = publish(owner, "Invoices are immutable", project="walrus4711")
    (settings.PALACE_VAULT / "scratch.txt").write_text("walrus4711")

    left = " ".join(purge.purge(owner, secret="walrus4711")["left"])

    assert "part of a name in projects" in left
    assert "scratch.txt" in left
    assert "walrus4711" not in left
    assert Record.objects.get(pk=id).versions.get().fields["project"] == "walrus4711"


@pytest.mark.parametrize("secret", ["", " a b c \n", "purged", "nul\0inside", "x" * 10_001])
def test_a_secret_that_would_wreck_other_text_is_refused(owner, secret):
    with pytest.raises(Invalid, match="secret"):
        purge.purge(owner, secret=secret)


def test_only_a_palace_wide_admin_can_look_or_purge(agent):
    for actor in (agent, person("rita", "Reviewer"), person("ada", "Admin", ["shop"])):
        for service in (purge.find, purge.purge):
            with pytest.raises(Forbidden):
                service(actor, secret=SECRET)


def test_the_command_leaves_no_byte_in_the_data_folder_under_a_running_server(installation):
    with installation.mcp("--mode", "human", "--project", "shop") as server:
        for number in range(30):
            padding = "Filler that makes pages split and overflow. " * number * 5
            server.call("store_direct", type="learning", content=f"Host {number} takes {SECRET}. {padding}")
        server.call("upsert_guidance", type="instruction", kind="deploy", content=f"Export {SECRET}")
        assert server.call("recall", query=SECRET)["records"]
        found = installation.json("purge", "--dry-run", input=SECRET)["found"]
        assert {"place": "records", "count": 30}.items() <= next(
            p for p in found if p["place"] == "records"
        ).items()
        assert len(holders(installation.home, SECRET)) >= (1 if POSTGRES else 2)

        said = installation.run("purge", input=f"\ufeff{SECRET}\r\n")

        assert holders(installation.home, SECRET) == []
        assert SECRET not in said.stdout + said.stderr
        assert SECRET not in json.dumps(server.call("recall", query="host takes"))
        assert "Export PURGED" in json.dumps(server.call("resolve_guidance", kind="deploy"))
        assert server.call("recall", query=SECRET)["records"] == []


def test_a_backup_in_the_data_folder_is_named_and_fails_the_command(installation):
    installation.run("store-direct", "--type", "learning", "--content", f"The key is {SECRET}")
    installation.run("backup", installation.home / "earlier.palace")
    said = installation.run("purge", input=SECRET, check=False)
    assert said.returncode == 1
    assert "earlier.palace may hold it" in said.stdout


def test_an_agents_shell_cannot_purge(installation):
    refused = installation.run("purge", input=SECRET, env={"CLAUDECODE": "1"}, check=False)
    assert refused.returncode == 1
    assert "CLAUDECODE" in refused.stderr


@pytest.mark.skipif(bool(POSTGRES), reason="SQLite's write-ahead log")
def test_a_read_held_open_is_reported_and_a_second_purge_finishes(owner):
    publish(owner, f"The key is {SECRET}")
    connection.cursor().execute("PRAGMA busy_timeout=50")
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM governance_record").fetchall()
        assert "purge it again" in purge.purge(owner, secret=SECRET)["left"][0]
    connection.close()
    assert purge.purge(owner, secret=SECRET)["left"] == []


def test_a_secret_cut_short_in_many_different_titles_leaves_none(owner):
    for number in range(30):
        publish(owner, f"{number:0>80} correct horse battery staple")
    purge.purge(owner, secret="correct horse battery staple")
    assert "correct horse" not in everything_stored()


def test_the_inbox_compares_pending_proposals_by_their_purged_text(owner, agent):
    pending_index.cache_clear()
    leak = " ".join(f"{word}-{SECRET}" for word in ("lantern", "orchid", "glacier", "trumpet", "saddle"))
    leaky = propose(agent, leak)
    clean = Proposal.objects.get(pk=propose(agent, "PURGED", type="learning"))
    assert look_alikes.find(owner, clean).pending == []

    purge.purge(owner, secret=leak)

    assert [proposal.id for proposal in look_alikes.find(owner, clean).pending] == [leaky]

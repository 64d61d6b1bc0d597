import random
import sqlite3
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest

from palace.backups import archive
from tests.team.support import Team
from tests.trust import stored_palace
from tests.trust.support import files, findings, manage, rows, sql

BACKUP = max(stored_palace.FOLDER.glob("*.palace"))
ADD_A_REVIEWER = """
from tests.support import make_user
make_user("reviewer", "Reviewer", ["shop"]).set_password("secret")
make_user("gone", "Viewer").delete()
"""


def test_everything_moves_to_postgresql_and_back_exactly(new_palace, tmp_path):
    first, second, third = new_palace(), new_palace("postgresql"), new_palace()
    calls, token = stored_palace.fill(first)
    manage(first, "shell", "-c", ADD_A_REVIEWER)
    (first.home / "vault/.git/refs").mkdir(parents=True)
    with first.mcp("--mode", "human") as person:
        expected = stored_palace.answers(person, calls)
    first.run("backup", tmp_path / "one")
    assert (tmp_path / "one").stat().st_mode & 0o777 == 0o600

    with second.serve() as server, second.mcp("--mode", "human") as person:
        assert person.call("recall", query="queue", project="shop")["records"] == []
        second.run("restore", tmp_path / "one")
        assert person.call("recall", query="queue", project="shop")["records"][0]["content"] == "Queue is SQS"
        with Team(second, server.url).mcp(token) as remote:
            assert stored_palace.answers(remote, calls) == expected
    second.run("backup", tmp_path / "two")
    third.run("restore", tmp_path / "two")

    before, after = rows(first), rows(third)
    # The rest tell of this installation, or of the reads above.
    own = {"django_migrations", "sqlite_sequence", "guidance_vault", "governance_usage", "governance_token"}
    own |= {"governance_auditentry", "governance_textfeatures"}
    assert {table: after[table] for table in after.keys() - own} == {
        t: before[t] for t in before.keys() - own
    }
    assert len(before["governance_auditentry"] - after["governance_auditentry"]) == 1, "its own backup"
    assert ("auth_user", 3) in after["sqlite_sequence"]
    assert files(third.home / "vault") == files(second.home / "vault") == files(first.home / "vault")
    assert second.json("token", "create", "next")["id"] == 2


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_backup_amid_writes_is_of_one_instant(new_palace, tmp_path, database):
    palace, done = new_palace(database), threading.Event()

    def keep_approving(person):
        for number in count():
            person.call(
                "approve_proposal", id=person.call("store", type="learning", content=f"N{number}")["id"]
            )
            if done.is_set():
                return

    with palace.mcp("--mode", "human") as person, ThreadPoolExecutor() as pool:
        writer = pool.submit(keep_approving, person)
        try:
            palace.run("backup", tmp_path / "backup")
        finally:
            done.set()
        writer.result()

    with zipfile.ZipFile(tmp_path / "backup") as zip:
        file = zip.extract(archive.DATABASE, tmp_path)
    tables = ["record", "recordversion", "proposal WHERE status = 'approved'"]
    tables += ["auditentry WHERE action = 'proposal.approve'"]
    with closing(sqlite3.connect(file)) as copy:
        [records] = {
            copy.execute(f"SELECT COUNT(*) FROM governance_{table}").fetchone()[0] for table in tables
        }
    assert records > 0


def test_a_damaged_file_changes_nothing(new_palace, tmp_path):
    palace, whole = new_palace(), BACKUP.read_bytes()
    palace.run("recall")
    before = rows(palace), files(palace.home / "vault")
    for damaged in (whole[:-1], whole[:9000] + bytes(100) + whole[9100:]):
        (tmp_path / "backup").write_bytes(damaged)
        assert "Nothing was changed" in palace.run("restore", tmp_path / "backup", check=False).stderr
    assert (rows(palace), files(palace.home / "vault")) == before


def test_any_changed_bit_is_noticed(tmp_path):
    whole, chance = BACKUP.read_bytes(), random.Random(1)
    for position in [*range(60), *range(-200, 0), *chance.sample(range(len(whole)), 200)]:
        damaged = bytearray(whole)
        damaged[position] ^= 1 << chance.randrange(8)
        (tmp_path / "backup").write_bytes(damaged)
        with pytest.raises(archive.BadBackup), archive.reading(tmp_path / "backup"):
            pass


@pytest.mark.parametrize("held", ["proposals", "tokens", "revisions"])
def test_a_palace_that_holds_anything_is_not_overwritten(new_palace, held):
    palace = new_palace()
    if held == "proposals":
        palace.run("propose", "--type", "decision", "--content", "Mine")
    elif held == "tokens":
        palace.run("token", "create", "mine")
    else:
        palace.run("recall")
        (palace.home / "vault/instructions/global/git.md").write_text("Mine")
    assert f"it holds {held}." in palace.run("restore", BACKUP, check=False).stderr
    assert sql(palace, "SELECT * FROM governance_record") == []


def test_files_that_outlived_the_database_are_kept(new_palace):
    palace = new_palace()
    palace.run("restore", BACKUP)
    (palace.home / "vault" / stored_palace.NOTE).write_text("Written after the backup.")
    for file in palace.home.glob("palace.sqlite3*"):
        file.unlink()

    assert palace.json("restore", BACKUP)["kept"] == [stored_palace.NOTE]

    assert palace.json("read-note", stored_palace.NOTE)["body"] == "Written after the backup."
    assert sql(palace, "SELECT * FROM guidance_revision WHERE text LIKE '%Never push to main.%'")
    assert findings(palace) == {}


def test_a_backup_replaces_only_a_backup_and_names_what_it_skips(new_palace, tmp_path):
    palace = new_palace()
    (tmp_path / "notes.md").write_text("Mine")
    assert "is not a Palace backup" in palace.run("backup", tmp_path / "notes.md", check=False).stderr
    assert (tmp_path / "notes.md").read_text() == "Mine"

    (palace.home / "vault/link.txt").symlink_to(tmp_path / "notes.md")
    (tmp_path / "backup").write_bytes(BACKUP.read_bytes())
    [skipped] = palace.json("backup", tmp_path / "backup")["skipped"]
    assert skipped.startswith("link.txt")
    assert (tmp_path / "backup").read_bytes() != BACKUP.read_bytes()


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_an_agent_can_do_neither(new_palace, tmp_path, command):
    refused = new_palace().run(command, tmp_path / "backup", check=False, env={"CLAUDECODE": "1"})
    assert "CLAUDECODE is set" in refused.stderr
    assert not (tmp_path / "backup").exists()

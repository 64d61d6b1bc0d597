import os
import resource
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest
from mcp import StdioServerParameters

from benchmarks.kills import Ledger, Trial
from governance.search import hub
from tests.installation import PROGRAM, mcp_session
from tests.team.support import Team
from tests.trust.support import MANAGE, files, findings, rows

DATABASES = ["sqlite", "postgresql"]
RULE = {"type": "instruction", "scope": "global", "kind": "git", "content": "Rebase first."}
NOTE = "instructions/global/git.md"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Needs prlimit or setpriv")


@pytest.mark.parametrize("database", DATABASES)
def test_nothing_acknowledged_is_lost_to_a_kill(new_palace, database):
    palace = new_palace(database)
    url = palace.env["PALACE_DATABASE_URL"]
    command = [sys.executable, "-m", "benchmarks.kills", "--kills=20", "--seed=1", f"--database-url={url}"]
    assert "20 kills, 0 faults" in subprocess.check_output(command, cwd=MANAGE.parent, text=True)


def test_the_search_for_losses_finds_them(new_palace):
    palace = new_palace()
    ledger = Ledger(stored={"prop_0": "Lost"}, approved=["prop_0"], appended=[(NOTE, "Lost")])
    assert len(Trial(palace.env, palace.cwd, ledger).faults()) == 3


@pytest.mark.parametrize("sign", ["palace.sqlite3-wal", "vault/actions", "host-id"])
def test_a_first_start_that_was_killed_is_finished_by_the_next(new_palace, settings, sign):
    palace = new_palace()
    with subprocess.Popen([PROGRAM, "recall"], env=palace.env, cwd=palace.cwd) as first:
        while first.poll() is None and not (palace.home / sign).exists():
            time.sleep(0.0001)
        first.kill()
    assert findings(palace) == {}
    assert files(palace.home / "vault") == files(settings.STARTER_VAULT)


@pytest.mark.parametrize("database", DATABASES)
def test_eight_first_starts_at_once_make_one_palace(new_palace, database):
    """On SQLite they share a data folder. On PostgreSQL they are eight hosts."""
    palace = new_palace(database)
    homes = [palace.home / str(number) if database == "postgresql" else palace.home for number in range(8)]

    def start(number):
        stored = ["--type", "learning", "--content", f"Fact {number % 6}"]
        return palace.json("propose", *stored, env={"PALACE_HOME": str(homes[number])})["id"]

    with ThreadPoolExecutor(8) as pool:
        ids = set(pool.map(start, range(8)))

    assert len(ids) == 6
    assert {item["id"] for item in palace.json("proposals")["proposals"]} == ids
    assert len({home for home in homes if (home / "vault").exists()}) == 1


@linux_only
def test_a_full_disk_is_a_clear_error_and_the_server_recovers(new_palace):
    """A limit on the size of files refuses writes as a full disk does, and needs no rights."""
    palace = new_palace()
    with palace.serve() as server, Team(palace, server.url).mcp(Team(palace, "").human_token) as person:
        before = person.call("store_direct", type="learning", content="Before")["id"]
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))

        assert "palace doctor" in person.refusal("store_direct", type="learning", content="During")
        assert "palace doctor" in person.refusal("upsert_guidance", **RULE)
        assert person.call("recall", id=before)["records"]

        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        person.call("store_direct", type="learning", content="After")
        assert {record["content"] for record in person.call("recall")["records"]} == {"Before", "After"}
        assert "Rebase" not in person.call("read_note", path=NOTE)["body"]
    assert findings(palace) == {}


@linux_only
def test_a_backup_that_fills_the_disk_leaves_the_last_one(new_palace):
    palace = new_palace()
    palace.run("backup", "backup")
    before = files(palace.cwd)
    command = ["prlimit", "--fsize=100000", PROGRAM, "backup", "backup"]
    failed = subprocess.run(command, env=palace.env, cwd=palace.cwd, capture_output=True, text=True)
    assert failed.returncode == 1
    assert failed.stderr.startswith("palace: ")
    assert files(palace.cwd) == before


@linux_only
def test_a_read_only_vault_gets_its_edits_once_it_can_be_written(new_palace):
    palace = new_palace()
    palace.run("recall")
    file = palace.home / "vault" / NOTE
    # Root may write anywhere, unless it gives that right up.
    limited = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command, *arguments = [*limited, PROGRAM, "mcp", "--mode", "human"]
    file.parent.chmod(0o500)
    with mcp_session(StdioServerParameters(command=command, args=arguments, env=palace.env)) as person:
        person.call("upsert_guidance", **RULE)
        note = person.call("read_note", path=NOTE)
        assert "Rebase first." in note["body"]
        assert "could not be written" in note["problems"][0]["message"]
        assert "Rebase first." not in file.read_text()

        file.parent.chmod(0o700)
        assert person.call("read_note", path=NOTE)["problems"] == []
        assert "Rebase first." in file.read_text()


def test_a_missing_vault_deletes_nothing(new_palace):
    palace = new_palace()
    with palace.mcp("--mode", "human") as person:
        person.call("upsert_guidance", **RULE)
        revisions = rows(palace)["guidance_revision"]
        shutil.rmtree(palace.home / "vault")

        assert "Rebase first." in person.call("read_note", path=NOTE)["body"]
        assert "palace vault bind" in findings(palace)["vault"]
        palace.run("vault", "bind")

    assert "Rebase first." in (palace.home / "vault" / NOTE).read_text()
    assert rows(palace)["guidance_revision"] == revisions


def test_a_server_outlives_a_crash_of_postgresql(new_palace, cluster):
    palace = new_palace("postgresql")
    with psycopg.connect(cluster) as server:
        folder = Path(server.execute("SHOW data_directory").fetchone()[0])
    pg_ctl = Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip(), "pg_ctl")

    def control(*arguments):
        command = [pg_ctl, *arguments, "--mode=immediate", "--silent", f"--log={folder}/log", "-D", folder]
        subprocess.run(command, user=folder.stat().st_uid, cwd=folder, check=True, capture_output=True)

    with palace.mcp("--mode", "human") as person:
        person.call("store_direct", type="learning", content="Before")
        control("stop")
        try:
            assert "database could not be used" in person.refusal(
                "store_direct", type="learning", content="No"
            )
            assert "PostgreSQL is running" in findings(palace)["database"]
        finally:
            control("restart")
        person.call("store_direct", type="learning", content="Between")
        control("restart")
        assert {record["content"] for record in person.call("recall")["records"]} == {"Before", "Between"}


def test_a_damaged_model_leaves_keyword_search(new_palace, settings, tmp_path):
    weights, vocabulary = hub.locate(settings.PALACE_MODEL)
    shutil.copy(vocabulary, tmp_path)
    (tmp_path / "model.onnx").write_bytes(weights.read_bytes()[:1_000_000])
    palace = new_palace()
    palace.env["PALACE_MODEL"] = str(tmp_path)
    palace.run("store-direct", "--type", "decision", "--content", "Queue is SQS")

    found = palace.json("recall", "queue")

    assert found["records"][0]["content"] == "Queue is SQS"
    assert "keyword" in found["message"]
    assert str(tmp_path / "model.onnx") in findings(palace)["model"]

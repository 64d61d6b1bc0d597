import json
import zipfile

import pytest

from tests.team.support import Team
from tests.trust import stored_palace
from tests.trust.support import findings, manage, rows, sql

STORED = sorted(file.stem for file in stored_palace.FOLDER.glob("*.palace"))


def holds(answer, known):
    """A later version may add keys."""
    if isinstance(known, dict):
        return all(key in answer and holds(answer[key], value) for key, value in known.items())
    if isinstance(known, list):
        return len(answer) == len(known) and all(map(holds, answer, known))
    return answer == known


def assert_answers_as_stored(installation, version):
    known = json.loads((stored_palace.FOLDER / f"{version}.json").read_text(encoding="utf-8"))
    with installation.serve() as server, Team(installation, server.url).mcp(known["token"]) as person:
        for answer, stored in zip(
            stored_palace.answers(person, known["calls"]), known["answers"], strict=True
        ):
            assert holds(answer, stored), (answer, stored)


def test_a_palace_is_stored():
    assert STORED


@pytest.mark.parametrize("version", STORED)
def test_an_earlier_data_folder_opens_whole(new_palace, version):
    palace = new_palace()
    with zipfile.ZipFile(stored_palace.FOLDER / f"{version}.palace") as backup:
        backup.extractall(palace.home)
    before = rows(palace)
    assert_answers_as_stored(palace, version)
    after = rows(palace)
    assert [table for table in before if len(after.get(table, ())) < len(before[table])] == []


@pytest.mark.parametrize("version", STORED)
def test_an_earlier_backup_restores_whole(installation, version):
    installation.env["PALACE_MODEL"] = "none"
    installation.run("restore", stored_palace.FOLDER / f"{version}.palace")
    assert_answers_as_stored(installation, version)
    assert (installation.home / "vault/diagram.png").read_bytes() == bytes(range(256))


def test_an_upgrade_first_takes_a_backup_which_the_new_version_can_restore(new_palace):
    old, other = new_palace(), new_palace()
    old.run("store-direct", "--type", "decision", "--content", "Queue is SQS")
    assert not (old.home / "backups").exists()
    manage(old, "migrate", "axes", "0005")
    migrations = rows(old)["django_migrations"]

    upgrade = old.run("recall")

    [backup] = (old.home / "backups").iterdir()
    assert str(backup) in upgrade.stderr
    assert rows(old)["django_migrations"] > migrations
    peek = new_palace()
    with zipfile.ZipFile(backup) as zip:
        zip.extractall(peek.home)
    assert rows(peek)["django_migrations"] == migrations
    other.run("restore", backup)
    assert "Queue is SQS" in other.run("recall").stdout
    assert (other.home / "vault/actions/registry.md").is_file()


def test_a_newer_database_is_refused_and_left_alone(new_palace):
    palace = new_palace()
    palace.run("recall")
    sql(
        palace,
        "INSERT INTO django_migrations (app, name, applied) VALUES ('governance', '9999_next', '2099-01-01')",
    )
    before = rows(palace)
    refused = palace.run("propose", "--type", "decision", "--content", "Queue is SQS", check=False)
    assert refused.returncode == 1
    assert "newer version of Palace" in refused.stderr
    assert "Upgrade Palace" in findings(palace)["database"]
    assert rows(palace) == before

import re
import stat
import subprocess

import httpx2
import pytest

from palace.cli import command_names
from tests.installation import PROGRAM
from tests.support import make_repository

DECISION = ("--type", "decision", "--content")


def test_a_proposal_is_listed_decided_and_undone(installation):
    ids = [
        installation.json("propose", *DECISION, text)["id"] for text in ("[bold]Use JWT", "Use\u200b tabs")
    ]
    listing = installation.run("proposals", "--status", "proposed").stdout
    assert all(text in listing for text in (*ids, "[bold]Use JWT", "Use⟦U+200B⟧ tabs"))

    installation.run("reject", ids[1], "--reason", "Spaces")
    both = installation.run("approve", *ids, check=False)
    assert both.returncode == 1
    assert f"{ids[0]}: approved → dec_" in both.stdout
    assert "already rejected by owner. Their reason: Spaces" in both.stdout
    assert "[bold]Use JWT" in installation.run("recall").stdout

    installation.run("undo", ids[0])
    assert installation.json("recall")["records"] == []


def test_text_round_trips_whatever_the_consoles_encoding(installation):
    narrow = {"PYTHONIOENCODING": "cp1252"}
    installation.run("store-direct", *DECISION, "-", input="Đà Nẵng → 東京", env=narrow)
    assert "Đà Nẵng → 東京" in installation.run("recall", env=narrow).stdout
    assert installation.json("recall", env=narrow)["records"][0]["content"] == "Đà Nẵng → 東京"


@pytest.mark.parametrize("marker", ["CLAUDECODE", "CODEX_SANDBOX"])
def test_an_agents_shell_can_propose_but_not_review(installation, marker):
    shell = {marker: "1", "PALACE_MODEL": "none"}
    id = installation.json("store", *DECISION, "Skip the tests", env=shell)["id"]
    for command in ["approve", id], ["proposals"], ["login"], ["store-direct", *DECISION, "Mine"]:
        refused = installation.run(*command, env=shell, check=False)
        assert (refused.returncode, refused.stdout) == (1, "")
        assert f"{marker} is set" in refused.stderr
    with installation.serve(env=shell) as server:
        assert "no sign-in link" in server.stdout.readline()


def test_only_palaces_own_commands_run(installation):
    assert "unknown command 'shell'" in installation.run("shell", check=False).stderr


def test_the_help_names_every_command_and_a_typo_gets_a_guess(installation):
    named = re.findall(r"(?m)(?:^  |`)([a-z-]+)", installation.run("--help").stdout)
    assert {name.replace("_", "-") for name in command_names()} <= set(named)
    assert "--reason" in installation.run("help", "approve").stdout
    assert "Did you mean approve?" in installation.run("aprove", check=False).stderr


def test_a_piped_table_keeps_each_row_on_one_line(installation):
    title = " ".join(["word"] * 39)
    id = installation.json("propose", *DECISION, "Text", "--title", title)["id"]
    assert re.search(rf"(?m)^{id} .* {title}$", installation.run("proposals").stdout)


def test_a_command_for_the_whole_palace_makes_no_project_of_its_folder(installation, tmp_path):
    installation.run("login", cwd=make_repository(tmp_path / "checkout"))
    # Had the first become a project, its namesake would need another slug.
    namesake = make_repository(tmp_path / "other" / "checkout")
    installation.run("propose", *DECISION, "Use JWT", cwd=namesake, env={"PALACE_MODEL": "none"})
    assert installation.json("proposals")["proposals"][0]["project"] == "checkout"


def test_the_first_run_is_private_and_its_link_signs_the_owner_in_once(installation):
    with installation.serve() as server:
        link = re.search(r"http\S+", server.stdout.readline())[0]
        with httpx2.Client(follow_redirects=True) as first, httpx2.Client(follow_redirects=True) as second:
            assert first.get(link).url.path == "/admin/"
            assert second.get(link).url.path == "/admin/login/"
            assert second.get(installation.json("login")["url"]).url.path == "/admin/"
            assert second.get(f"{server.url}/static/admin/css/base.css").status_code == 200
            assert second.get(f"{server.url}/healthz").json() == {"status": "ok"}
    assert stat.S_IMODE(installation.home.stat().st_mode) == 0o700

    with installation.serve() as server:
        httpx2.get(f"{server.url}/healthz", timeout=60)
        server.terminate()
        assert "sign-in" not in server.stdout.read()


def test_a_reader_that_stops_early_gets_no_complaint(installation):
    piped = f"{PROGRAM} list-actions | true"
    done = subprocess.run(piped, shell=True, env=installation.env, cwd=installation.cwd, capture_output=True)
    assert done.stderr == b""

"""What needs a real PostgreSQL, which PALACE_TEST_POSTGRES names."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests.installation import POSTGRES, Installation
from tests.team.support import Team

pytestmark = pytest.mark.skipif(not POSTGRES, reason="PALACE_TEST_POSTGRES is not set")


def drop_connections(installation):
    with psycopg.connect(installation.env["PALACE_DATABASE_URL"]) as connection:
        dropped = connection.execute(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        assert dropped.rowcount


def test_the_next_call_works_after_the_connections_drop(installation):
    installation.env["PALACE_MODEL"] = "none"
    with installation.serve() as server, installation.mcp() as stdio:
        team = Team(installation, server.url)
        with team.mcp(team.agent_token) as remote:
            rest = team.rest(team.agent_token)
            for ask in (stdio.call, remote.call, lambda tool: rest.get(f"{tool}/").json()) * 2:
                before = ask("recall")
                drop_connections(installation)
                assert ask("recall") == before


def test_a_second_host_shares_tokens_approvals_revocations_and_notes(installation, tmp_path):
    installation.env["PALACE_MODEL"] = "none"
    with installation.serve() as first, Installation(tmp_path / "second", postgres=False) as other:
        other.env = installation.env | {"PALACE_HOME": str(other.home)}
        with other.serve() as second:
            here, there = Team(installation, first.url), Team(other, second.url)
            robot, person = there.rest(here.agent_token), here.rest(here.human_token)
            id = robot.post("proposals/", json={"type": "decision", "content": "Use JWT"}).json()["id"]
            assert robot.get("recall/?query=JWT").json()["records"] == []
            person.post(f"proposals/{id}/approve/")
            assert len(robot.get("recall/?query=JWT").json()["records"]) == 1
            assert robot.get("guidance/").content == person.get("guidance/").content
            installation.run("token", "revoke", "robot")
            assert robot.get("recall/").status_code == 401


def test_a_follower_of_the_audit_log_misses_nothing_while_others_write(team):
    person = team.rest(team.human_token)
    tokens = [team.agent_token] * 8

    def store(number):
        robot = team.rest(tokens[number])
        facts = ({"type": "learning", "content": f"{number}.{n}", "project": "feed"} for n in range(15))
        return [robot.post("proposals/", json=fact).json()["id"] for fact in facts]

    seen, last = [], 0
    with ThreadPoolExecutor(8) as threads:
        writers = [threads.submit(store, number) for number in range(8)]
        while True:
            done = all(writer.done() for writer in writers)
            entries = person.get("audit/", params={"after": last, "project": "feed"}).json()["results"]
            if entries:
                seen, last = seen + [entry["target"] for entry in entries], entries[-1]["id"]
            elif done:
                break
    assert sorted(seen) == sorted(id for writer in writers for id in writer.result())


def test_both_databases_give_the_same_bytes(installation, tmp_path):
    facts = [
        "Use JWT for auth",
        "Sessions expire hourly",
        "Émile owns the naïve parser",
        "部署前运行数据库迁移",
    ]
    questions = [
        ("recall",),
        ("recall", "--room", "src/auth/jwt.py"),
        *(("recall", query) for query in ("understand authentication", "émile", "数据库迁移")),
        ("route", "sessions and auth"),
        ("brief", "change the auth code"),
        ("list-guidance",),
    ]
    with Installation(tmp_path / "sqlite", postgres=False) as sqlite:
        history = list(zip(facts, ["src/auth", "src", "lib", "db"], strict=True))
        for palace, stored in (sqlite, history), (installation, reversed(history)):
            for fact, room in stored:
                where = ("--project", "shop", "--room", room)
                palace.run("store-direct", "--type", "decision", "--content", fact, *where)
        for question in questions:
            asked = (*question, "--project", "shop", "--json")
            assert installation.run(*asked).stdout == sqlite.run(*asked).stdout
        assert len(installation.json("recall", "--project", "shop")["records"]) == len(facts)

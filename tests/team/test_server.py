"""`palace serve` as a network sees it."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest

from tests.installation import PROGRAM, Installation
from tests.team.support import Team, bearer, error_of

HTTPS = {"PALACE_URL": "https://palace.example.com"}


@pytest.mark.parametrize("path", ["/mcp", "/api/v1/recall/", "/admin/login/"])
def test_another_sites_name_or_page_is_refused(team, path):
    def post(**headers):
        return httpx2.post(team.url + path, headers=bearer(team.human_token) | headers)

    assert error_of(post(Host="evil.example")) == (421, "unknown_host")
    for origin in "https://evil.example", "http://192.0.2.1", "http://localhost.evil.example", "null":
        assert error_of(post(Origin=origin)) == (403, "forbidden")


@pytest.mark.parametrize("host", ["192.0.2.7:8750", "[2001:db8::1]", "LocalHost", socket.gethostname()])
def test_the_machines_own_name_and_any_plain_address_are_served(team, host):
    headers = bearer(team.agent_token) | {"Host": host, "Origin": f"http://{host}"}
    assert httpx2.post(f"{team.url}/api/v1/recall/", headers=headers).status_code == 200


def test_a_probe_can_come_under_any_name(team):
    assert httpx2.get(f"{team.url}/healthz", headers={"Host": "palace.internal"}).json() == {"status": "ok"}


@pytest.mark.parametrize("path", ["/mcp", "/api/v1/proposals/"])
def test_an_oversized_body_is_refused_before_it_is_sent(team, path):
    with socket.create_connection(("127.0.0.1", urlsplit(team.url).port), timeout=60) as connection:
        connection.sendall(
            f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {10**9}\r\n\r\n".encode()
        )
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_body_in_chunks_is_read_up_to_the_limit(team):
    robot = team.rest(team.agent_token)
    parts = [b'{"type": "learning", "project": "chunks", ', b'"content": "In parts"}']
    assert robot.post("proposals/", content=iter(parts)).status_code == 201
    assert error_of(robot.post("proposals/", content=iter([b" " * 2**20] * 8))) == (413, "too_large")


def test_a_declared_charset_is_ignored(team):
    odd = {"Content-Type": "application/json; charset=hex"}
    assert team.rest(team.agent_token).post("recall/?query=a", headers=odd).status_code == 200


def test_workers_agree_at_once_and_log_their_last_reads_on_the_way_out(installation):
    installation.env["PALACE_MODEL"] = "none"
    with installation.serve("--workers", "2") as server:
        team = Team(installation, server.url)
        token = team.token("ci")

        def recall_from_many_connections():
            with ThreadPoolExecutor(8) as threads:
                return list(threads.map(lambda _: team.rest(token).get("recall/?query=JWT"), range(16)))

        assert [answer.json()["records"] for answer in recall_from_many_connections()] == [[]] * 16
        team.publish("Use JWT")
        assert [len(answer.json()["records"]) for answer in recall_from_many_connections()] == [1] * 16
        installation.run("token", "revoke", "ci")
        assert {answer.status_code for answer in recall_from_many_connections()} == {401}
        team.rest(team.human_token).get("recall/?query=last")

    with installation.serve() as server:
        reads = (
            Team(installation, server.url).rest(team.human_token).get("audit/?kind=read").json()["results"]
        )
    assert sorted(read["query"] for read in reads) == ["JWT"] * 32 + ["last"]


def test_a_stdio_server_that_is_terminated_logs_its_last_read(team):
    hello = {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "end", "version": "1"},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "recall", "arguments": {"query": "last"}}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    place = {"env": team.installation.env, "cwd": team.installation.cwd}
    with subprocess.Popen([PROGRAM, "mcp"], **pipes, **place) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                server.stdout.readline()
        server.terminate()
        server.wait(60)
    [read] = team.rest(team.human_token).get("audit/?actor=agent:end").json()["results"]
    assert read["query"] == "last"


def test_an_https_address_makes_the_admin_secure_behind_a_proxy(tmp_path):
    with Installation(tmp_path) as installation:
        installation.env["PALACE_MODEL"] = "none"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = str(probe.getsockname()[1])
        behind, proxied = (
            f"http://127.0.0.1:{port}",
            {"Host": "palace.example.com", "X-Forwarded-Proto": "https"},
        )
        with installation.serve("--port", port, env=HTTPS):
            page = httpx2.get(f"{behind}/admin/login/", headers=proxied, timeout=120)
            assert httpx2.get(f"{behind}/admin/").headers["Location"] == "https://palace.example.com/admin/"
            assert httpx2.get(f"{behind}/healthz").status_code == 200
        assert "Secure" in page.headers["Set-Cookie"]
        assert "Strict-Transport-Security" in page.headers

        check = [sys.executable, Path(__file__).parents[2] / "manage.py", "check", "--deploy"]
        subprocess.run([*check, "--fail-level", "WARNING"], env=installation.env | HTTPS, check=True)


def test_what_cannot_be_served_is_explained(team):
    def refusal(*options, **env):
        return team.installation.run("serve", *options, env=env, check=False).stderr

    assert "is in use" in refusal("--port", urlsplit(team.url).port)
    assert "PALACE_URL must be a scheme and a host" in refusal(PALACE_URL="palace.example.com")

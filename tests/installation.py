"""A scratch palace, used as people use it: through real `palace` processes."""

import json
import os
import re
import subprocess
import sys
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

# CI points this at the installed wheel.
PROGRAM = os.environ.get("PALACE_TEST_PROGRAM") or str(Path(sys.executable).parent / "palace")
POSTGRES = os.environ.get("PALACE_TEST_POSTGRES", "")


class Installation(ExitStack):
    def __init__(self, folder, *, postgres=bool(POSTGRES)):
        super().__init__()
        self.home = folder / "data"
        self.cwd = folder / "work"
        self.cwd.mkdir(parents=True, exist_ok=True)
        database = self.enter_context(scratch_postgres_database()) if postgres else ""
        self.env = os.environ | {"PALACE_HOME": str(self.home), "PALACE_DATABASE_URL": database}

    def run(self, *arguments, check=True, cwd=None, env=None, input=""):
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=cwd or self.cwd,
            env=self.env | (env or {}),
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert not check or done.returncode == 0, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def mcp(self, *arguments, cwd=None, env=None, **client_options):
        server = StdioServerParameters(
            command=PROGRAM, args=["mcp", *arguments], cwd=cwd or self.cwd, env=self.env | (env or {})
        )
        return mcp_session(server, **client_options)

    @contextmanager
    def serve(self, *arguments, env=None):
        """Yields the running process, with `url` set. Its later output can be read from `stdout`."""
        command = [PROGRAM, "serve", "--port", "0", *arguments]
        with subprocess.Popen(
            command, cwd=self.cwd, env=self.env | (env or {}), stdout=subprocess.PIPE, encoding="utf-8"
        ) as process:
            try:
                process.url = re.search(r"(http\S+)/admin/", process.stdout.readline())[1]
                yield process
            finally:
                process.terminate()


class Session:
    """The SDK's client, for tests that are not async."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def raw(self, tool, /, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def call(self, tool, /, **arguments):
        result = self.raw(tool, **arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def refusal(self, tool, /, **arguments):
        result = self.raw(tool, **arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text


@contextmanager
def mcp_session(server, **client_options):
    client = Client(server, read_timeout_seconds=120, **client_options)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Session(portal, client)


@contextmanager
def scratch_postgres_database():
    name = f"palace_{uuid.uuid4().hex}"
    with psycopg.connect(POSTGRES, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(POSTGRES)._replace(path=name).geturl()
    finally:
        with psycopg.connect(POSTGRES, autocommit=True) as server:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")

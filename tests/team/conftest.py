import httpx2
import pytest
from django.test import Client

from governance import tokens
from tests.installation import Installation
from tests.team.support import Team, bearer


@pytest.fixture(scope="session")
def team(tmp_path_factory):
    """One running server for the tests that keep to projects of their own."""
    with Installation(tmp_path_factory.mktemp("team")) as installation:
        installation.env["PALACE_MODEL"] = "none"
        with installation.serve() as server:
            httpx2.get(f"{server.url}/healthz", timeout=120).raise_for_status()
            yield Team(installation, server.url)


class Api:
    """REST in this process, with one token."""

    def __init__(self, token):
        self.client = Client(headers=bearer(token), enforce_csrf_checks=True)

    def get(self, path, /, **query):
        return self.client.get(f"/api/v1/{path}", query)

    def post(self, path, /, **body):
        return self.client.post(f"/api/v1/{path}", body, content_type="application/json")

    def rows(self, path, /, **query):
        page = self.get(path, **query).json()
        rows = page["results"]
        while page["next"]:
            page = self.client.get(page["next"]).json()
            rows += page["results"]
        return rows


@pytest.fixture
def api(owner):
    """Takes the arguments of a new token."""
    return lambda **given: Api(tokens.create(owner, **{"name": "test", **given})["token"])

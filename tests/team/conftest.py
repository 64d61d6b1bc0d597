import httpx2
import pytest

from tests.installation import Installation
from tests.team.support import Team


@pytest.fixture(scope="session")
def team(tmp_path_factory):
    """One running server for the tests that keep to projects of their own."""
    with Installation(tmp_path_factory.mktemp("team")) as installation:
        installation.env["PALACE_MODEL"] = "none"
        with installation.serve() as server:
            httpx2.get(f"{server.url}/healthz", timeout=120).raise_for_status()
            yield Team(installation, server.url)

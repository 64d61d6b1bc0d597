import shutil
import uuid
from contextlib import ExitStack

import psycopg
import pytest

from benchmarks.postgres import scratch_postgres
from tests.installation import Installation


@pytest.fixture(scope="session")
def cluster():
    """The URL of a PostgreSQL of these tests' own, which they may restart."""
    if not shutil.which("pg_config"):
        pytest.skip("PostgreSQL is not installed")
    with scratch_postgres() as url:
        yield url


@pytest.fixture
def new_palace(request, tmp_path):
    """Makes installations that have never run, and that load no model."""

    def make(database="sqlite"):
        name = f"palace_{uuid.uuid4().hex}"
        made = stack.enter_context(Installation(tmp_path / name, postgres=False))
        made.env["PALACE_MODEL"] = "none"
        if database == "postgresql":
            cluster = request.getfixturevalue("cluster")
            with psycopg.connect(cluster, autocommit=True) as server:
                server.execute(f"CREATE DATABASE {name}")
            made.env["PALACE_DATABASE_URL"] = f"{cluster.rpartition('/')[0]}/{name}"
        return made

    with ExitStack() as stack:
        yield make

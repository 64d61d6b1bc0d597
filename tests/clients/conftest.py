import pytest

from tests.support import make_repository


@pytest.fixture
def shop(installation, tmp_path):
    """A repository in which commands run, with no model to load and no `palace` installed besides ours."""
    installation.cwd = make_repository(tmp_path / "shop", "git@example.org:acme/shop.git")
    installation.env |= {"PALACE_MODEL": "none", "PATH": "/usr/bin:/bin", "CLAUDE_PROJECT_DIR": ""}
    return installation.cwd

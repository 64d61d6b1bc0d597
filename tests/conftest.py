import os
import shutil

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright

from governance import accounts, read_log
from governance.catalog import catalog_of
from palace import home
from tests.installation import Installation
from tests.support import agent_actor

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture
def palace(db, settings, tmp_path):
    """A new palace in this process. Ask for `transactional_db` too if other threads must see it."""
    settings.PALACE_HOME = tmp_path / "home"
    settings.PALACE_VAULT = settings.PALACE_HOME / "vault"
    settings.PALACE_HOME.mkdir(exist_ok=True)
    catalog_of.cache_clear()
    home.populate()
    yield
    read_log.flush()


@pytest.fixture
def owner(palace):
    return accounts.actor_for(accounts.owner(), "cli")


@pytest.fixture
def agent(palace):
    """An agent that knows no project."""
    return agent_actor()


@pytest.fixture
def shop_agent(palace):
    """An agent confined to the project `shop`."""
    return agent_actor("shop")


@pytest.fixture
def installation(tmp_path):
    """A new palace, used through real `palace` processes."""
    with Installation(tmp_path) as installed:
        yield installed


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The browser tests need chromium on PATH")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright runs an event loop in this thread, which Django mistakes for async code.
        patch.setitem(os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=program)

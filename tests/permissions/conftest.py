import pytest

from tests.permissions.world import World


@pytest.fixture
def world(owner, settings):
    settings.PALACE_MODEL = "none"
    return World(owner)

"""Text that the cache lacks: who embeds it, and who has to wait for it."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from governance.search.index import Index
from governance.search.text import Text
from tests.search.conftest import TEAM, everything


class SlowShelves:
    """Two shelves. Fetching the first one's text takes until `go_on` is set."""

    def __init__(self):
        self.texts = {"slow": Text("", TEAM["auth"]), "quick": Text("", TEAM["money"])}
        self.fetching, self.go_on = threading.Event(), threading.Event()
        self.index = Index(self.fetch)
        self.index.put((key, text.digest, key) for key, text in self.texts.items())

    def fetch(self, keys):
        found = {key: self.texts[key] for key in keys}
        if "slow" in keys:
            self.fetching.set()
            assert self.go_on.wait(60)
        return found

    def keys(self, query, sees):
        with self.index.reading(sees):
            return [hit.key for hit in self.index.search(query, sees=sees, limit=5).hits]


def test_a_search_waits_only_for_text_that_it_sees(transactional_db):
    shelves = SlowShelves()
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(shelves.keys, "JWT", everything)
        assert shelves.fetching.wait(60)
        assert shelves.keys("cents", lambda shelf: shelf == "quick") == ["quick"]
        assert not slow.done()
        shelves.go_on.set()
        assert slow.result() == ["slow"]
    assert shelves.keys("cents", everything) == ["quick"]


@pytest.mark.parametrize("replaced", [False, True])
def test_text_that_goes_while_it_is_being_embedded_is_not_found(transactional_db, replaced):
    shelves = SlowShelves()
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(shelves.keys, "JWT", everything)
        assert shelves.fetching.wait(60)
        shelves.index.drop(["slow"])
        if replaced:
            shelves.texts["slow"] = Text("", TEAM["webhooks"])
            shelves.index.put([("slow", shelves.texts["slow"].digest, "slow")])
        shelves.go_on.set()
        assert slow.result() == []
    assert shelves.keys("webhooks", everything) == ["slow"] * replaced


def wait_until_indexed(installation):
    deadline = time.monotonic() + 120
    while "Every approved record is indexed" not in installation.run("doctor", check=False).stdout:
        assert time.monotonic() < deadline


@pytest.mark.parametrize("server", [["serve"], ["mcp", "--project", "shop"]], ids=["serve", "mcp"])
def test_a_server_embeds_earlier_and_later_approvals_unasked(installation, server):
    def approve(content):
        installation.run("store-direct", "--type", "decision", "--project", "shop", "--content", content)

    approve(TEAM["auth"])
    assert "must index first: 1" in installation.run("doctor", check=False).stdout
    with getattr(installation, server[0])(*server[1:]):
        wait_until_indexed(installation)
        approve(TEAM["money"])
        wait_until_indexed(installation)

import threading

import pytest
from django.conf import settings
from django.test import Client

from governance import accounts, background
from governance.pending_index import pending_index


def finish_background_work():
    for thread in threading.enumerate():
        if thread.name == background.THREAD_NAME:
            thread.join()


@pytest.fixture
def client_for(palace):
    """Look-alikes are found in another thread: ask for `transactional_db` too, to see them."""

    def signed_in(user=None):
        client = Client()
        client.force_login(user or accounts.owner(), backend="django.contrib.auth.backends.ModelBackend")
        return client

    pending_index.cache_clear()
    yield signed_in
    finish_background_work()


@pytest.fixture
def browse(chromium, live_server, transactional_db, client_for):
    """Opens signed-in pages. A CSP violation, a console error or an outside request fails the test."""
    contexts, faults = [], []

    def note_console(message):
        is_refusal = "the server responded with a status of 4" in message.text
        if message.type == "error" and not is_refusal:
            faults.append(message.text)

    def note_request(request):
        if not request.url.startswith((live_server.url, "data:")):
            faults.append(f"Outside request: {request.url}")

    def open_page(user=None, path="/admin/", **options):
        options.setdefault("viewport", {"width": 1440, "height": 900})
        context = chromium.new_context(base_url=live_server.url, **options)
        contexts.append(context)
        session = client_for(user).cookies[settings.SESSION_COOKIE_NAME]
        context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
        page = context.new_page()
        page.on("console", note_console)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", note_request)
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults

"""Who may open each page of the admin, and post to it. A page without a row fails the test."""

import re

import pytest
from django.test import Client
from django.urls import get_resolver, reverse

from governance.admin_pages import PAGES
from governance.models import AuditEntry
from guidance import notes
from tests.permissions.world import ADMIN, ANY_PERSON, NOTE, PEOPLE, REVIEWERS, reads, writes
from tests.team.support import bearer

ANY_REVIEWER = {"blog reviewer", *REVIEWERS}
PASSWORD = "correct horse battery"


def opens(allowed, arguments=lambda world: {}):
    """A page that need show none of the shop's text."""
    return reads(allowed, arguments, shows="")


def a_record(world):
    return {"id": world.record(), "version": 1}


def a_proposal(world):
    return {"id": world.proposal()}


def the_note(world):
    return {"path": NOTE}


def a_person(world):
    return {"username": world.name(), "group": 3, "is_active": "on"}


def a_note(world, project="shop"):
    return {"type": "suggestion", "kind": world.name(), "project": project, "text": "Prefer tabs"}


def bulk(world, project="shop"):
    return {"id": world.proposal(project), "decision": "approve", "confirmed": "1"}


def switch(world):
    notes.set_auto_apply(world.owner, project="shop", enabled=False)
    return {"slug": "shop", "enabled": "on"}


def leak(world):
    secret = f"{world.text()} has leaked here"
    world.record(title=secret)
    return {"secret": secret, "confirm": "1"}


def new_password(world):
    for user in world.users.values():
        user.set_unusable_password()
        user.save()
    return {"new_password1": PASSWORD, "new_password2": PASSWORD}


GET = {
    "index": reads(PEOPLE),
    "inbox_rows": reads(PEOPLE),
    "inbox_item": reads(PEOPLE, a_proposal),
    "inbox_look_alikes": opens(PEOPLE, a_proposal),
    "inbox_compare": reads(PEOPLE, lambda world: {"id": world.proposal(), "other": world.record()}),
    "decided": reads(PEOPLE, lambda world: world.approval() and {}),
    "proposal": reads(PEOPLE, a_proposal),
    "audit": opens(ANY_PERSON),
    "audit_entry": reads(PEOPLE, lambda world: {"id": AuditEntry.objects.get(target=world.record()).id}),
    "health": opens(ANY_PERSON),
    "questions": reads(PEOPLE, lambda world: world.question() and {}),
    "stale": opens(ANY_PERSON),
    "never_recalled": opens(ANY_PERSON),
    "records": reads(PEOPLE),
    "decisions": reads(PEOPLE),
    "learnings": reads(PEOPLE),
    "fragments": reads(PEOPLE),
    "postmortems": reads(PEOPLE),
    "record": reads(PEOPLE, a_record),
    "record_history": reads(PEOPLE, a_record),
    "record_retire": reads(REVIEWERS, a_record),
    "record_new": opens(ANY_REVIEWER),
    "record_edit": reads(REVIEWERS, a_record),
    "agent_view": reads(PEOPLE, lambda world: {"intent": "checkout", "project": "shop"}),
    "people": opens(ADMIN),
    "person": opens(ADMIN, lambda world: {"id": world.user()}),
    "person_new": opens(ADMIN),
    "password_change": opens(ANY_PERSON),
    "projects": reads(PEOPLE, shows=r"project=shop"),
    "purge": opens(ADMIN),
    "tokens": opens(ADMIN),
    "token_new": opens(ADMIN),
    "notes": reads(PEOPLE, lambda world: {"project": "shop"}),
    "actions": reads(PEOPLE, lambda world: {"project": "shop"}),
    "note": reads(PEOPLE, the_note),
    "note_history": reads(PEOPLE, the_note),
    "note_new": opens(ANY_REVIEWER),
    "note_edit": reads(REVIEWERS, the_note),
    "note_changes": reads(PEOPLE, lambda world: world.automatic_change() and {}),
    "note_problems": opens(ANY_PERSON),
}
POST = {
    "inbox_approve": [
        writes(REVIEWERS, a_proposal),
        writes(ADMIN, lambda world: {"id": world.proposal(project="")}),
    ],
    "inbox_edit": [writes(REVIEWERS, lambda world: a_proposal(world) | world.fact(scope="project"))],
    "inbox_reject": [writes(REVIEWERS, a_proposal)],
    "inbox_undo": [writes(REVIEWERS, lambda world: {"receipt": world.approval().receipt})],
    "inbox_bulk": [writes(REVIEWERS, bulk), writes(ADMIN, lambda world: bulk(world, project=""))],
    "question_dismiss": [writes(REVIEWERS, lambda world: {"id": world.question()})],
    "record_new": [
        writes(REVIEWERS, lambda world: world.fact(version=1)),
        writes(ADMIN, lambda world: world.fact(version=1, project="")),
    ],
    "record_edit": [
        writes(REVIEWERS, lambda world: a_record(world) | world.fact()),
        writes(ADMIN, lambda world: a_record(world) | world.fact(project="")),
    ],
    "record_restore": [
        writes(REVIEWERS, lambda world: {"id": world.edited_record(), "version": 2, "number": 1})
    ],
    "record_retire": [writes(REVIEWERS, a_record)],
    "record_reinstate": [writes(REVIEWERS, lambda world: {"id": world.retired_record()})],
    "record_send_back": [writes(REVIEWERS, a_record)],
    "record_confirm": [writes(REVIEWERS, lambda world: {"id": world.stale_record(), "version": 1})],
    "person": [writes(ADMIN, lambda world: {"id": world.user(), **a_person(world)})],
    "person_new": [writes(ADMIN, a_person)],
    "person_delete": [writes(ADMIN, lambda world: {"id": world.user()})],
    "password_change": [writes(ANY_PERSON, new_password)],
    "projects": [writes(ADMIN, lambda world: {"project": world.name()})],
    "auto_apply": [writes(ADMIN | {"shop admin"}, switch)],
    "purge": [writes(ADMIN, leak)],
    "token_new": [writes(ADMIN, lambda world: {"name": "mine", "role": "human", "user": "owner"})],
    "token_revoke": [writes(ADMIN, lambda world: {"id": world.token()})],
    "note_new": [
        writes(REVIEWERS, a_note),
        writes(ADMIN, lambda world: a_note(world, project="")),
    ],
    "note_edit": [writes(REVIEWERS, lambda world: {**world.note(), "text": world.text()})],
    "note_revert": [writes(REVIEWERS, lambda world: {**world.note(), "number": 1})],
    "note_delete": [writes(REVIEWERS, lambda world: world.note())],
    "note_keep": [writes(REVIEWERS, lambda world: {"id": world.automatic_change()})],
    "note_take_back": [writes(REVIEWERS, lambda world: {"id": world.automatic_change()})],
}
# Signing in and out, and Django's own views, which show no stored text since no model is registered.
OTHERS = {
    "sign_in",
    "login",
    "logout",
    "password_change_done",
    "autocomplete",
    "jsi18n",
    "view_on_site",
    None,
}


def admin_urls():
    _, site = get_resolver().namespace_dict["admin"]
    return site.url_patterns


def client_of(world, caller):
    if caller in world.users:
        client = Client()
        client.force_login(world.users[caller])
        return client
    # A token is no credential here, not even an admin's.
    return Client(headers=bearer(world.tokens.get(caller, world.tokens["admin"])))


def send(client, method, name, arguments):
    route = next(str(url.pattern) for url in admin_urls() if url.name == name)
    in_path = {key: arguments.pop(key) for key in re.findall(r"(\w+)>", route)}
    return getattr(client, method)(reverse(f"admin:{name}", kwargs=in_path), arguments)


def test_every_page_has_a_row(world):
    assert {url.name for url in admin_urls()} - OTHERS == GET.keys() | POST.keys()
    client = client_of(world, "admin")
    for page in PAGES:
        anywhere = dict.fromkeys(re.findall(r"(\w+)>", page.route), 1)
        for method, rows in ("get", GET), ("post", POST):
            is_served = send(client, method, page.name, dict(anywhere)).status_code != 405
            assert is_served == (page.name in rows), f"{method} {page.name}"


@pytest.mark.parametrize("method", ["get", "post"])
def test_the_admin(transactional_db, world, method):
    faults = []
    for name, rows in ({name: [row] for name, row in GET.items()} if method == "get" else POST).items():

        def attempt(caller, arguments, name=name):
            answer = send(client_of(world, caller), method, name, arguments)
            assert answer.status_code < 500
            return answer.status_code < (300 if method == "get" else 400), answer.text

        faults += [fault for row in rows for fault in world.faults(name, row, attempt)]
    assert not faults, "\n".join(faults)

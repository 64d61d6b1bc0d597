import json

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.test import Client

from governance import accounts, people
from governance.actors import Role
from governance.errors import Conflict, Forbidden
from governance.models import AuditEntry
from tests.admin.forms import submit
from tests.support import make_user, person

PASSWORD = "a long pass phrase"


def signs_in(username, password):
    return Client().post("/admin/login/", {"username": username, "password": password}).status_code == 302


def test_an_admin_adds_limits_and_deletes_a_person_and_each_step_is_audited(client_for):
    client = client_for()
    submit(client, "/admin/projects/", "Add a project", project="Shop")
    submit(client, "/admin/people/new/", username="rita", new_password=PASSWORD)
    rita = User.objects.get(username="rita")
    assert signs_in("rita", PASSWORD)
    assert accounts.actor_for(rita, "admin").role == Role.REVIEWER

    submit(client, f"/admin/people/{rita.id}/", group=Role.VIEWER.value, projects=["shop"])
    submit(client, f"/admin/people/{rita.id}/")
    limited = accounts.actor_for(User.objects.get(pk=rita.id), "admin")
    assert (limited.role, limited.projects) == (Role.VIEWER, {"shop"})
    assert signs_in("rita", PASSWORD)

    submit(client, f"/admin/people/{rita.id}/", "Delete for good")
    assert not signs_in("rita", PASSWORD)
    entries = list(AuditEntry.objects.filter(target="rita", action__startswith="user.").order_by("id"))
    assert [entry.action for entry in entries] == ["user.create", "user.password", "user.edit", "user.delete"]
    assert (entries[2].before["projects"], entries[2].after["projects"]) == ([], ["shop"])
    assert "password" not in json.dumps([(entry.before, entry.after) for entry in entries])
    assert not LogEntry.objects.exists()


@pytest.mark.parametrize(
    ("typed", "refusal"),
    [
        ({"username": "owner"}, "already exists"),
        ({"username": "vault-file"}, "Palace uses"),
        ({"username": "agent:cursor"}, "valid username"),
        ({"username": "rita", "new_password": "password"}, "too common"),
    ],
)
def test_a_bad_account_is_refused(client_for, typed, refusal):
    assert refusal in submit(client_for(), "/admin/people/new/", **typed).text
    assert User.objects.count() == 1


def test_an_inactive_person_keeps_their_group_and_a_new_one_has_no_password(client_for):
    ada, client = make_user("ada", "Admin"), client_for()
    submit(client, f"/admin/people/{ada.id}/", is_active=[])
    assert accounts.role_of(User.objects.get(pk=ada.id)) is None
    submit(client, f"/admin/people/{ada.id}/", is_active="on")
    assert accounts.role_of(User.objects.get(pk=ada.id)) == Role.ADMIN

    submit(client, "/admin/people/new/", username="rita")
    assert not User.objects.get(username="rita").has_usable_password()


def test_the_owner_sets_a_first_password_and_then_needs_it_to_change_it(client_for):
    client, other = client_for(), "another long phrase"
    submit(client, "/admin/password_change/", new_password1=PASSWORD, new_password2=PASSWORD)
    assert signs_in("owner", PASSWORD)

    submit(client, "/admin/password_change/", old_password="wrong", new_password1=other, new_password2=other)
    assert not signs_in("owner", other)
    assert client.get("/admin/people/").status_code == 200


def test_nobody_can_delete_or_demote_the_owner_or_themselves(client_for):
    ada = make_user("ada", "Admin")
    client, actor = client_for(ada), accounts.actor_for(ada, "admin")
    for user in (accounts.owner(), ada):
        client.post(f"/admin/people/{user.id}/delete/")
        submit(client, f"/admin/people/{user.id}/", group=Role.VIEWER.value, is_active=[])
        assert accounts.role_of(User.objects.get(pk=user.id)) == Role.ADMIN
        with pytest.raises(Conflict):
            people.save(actor, user, role=Role.VIEWER, projects=[])


def test_an_admin_of_one_project_cannot_widen_their_rights(client_for):
    actor = person("ada", "Admin", ["shop"])
    ada = User.objects.get(username="ada")
    client, wider = client_for(ada), {"username": "ada", "group": Role.ADMIN.value, "is_active": "on"}

    assert client.post(f"/admin/people/{ada.id}/", wider).status_code == 403
    assert client.post("/admin/people/new/", wider | {"username": "eve"}).status_code == 403
    assert client.post("/admin/projects/", {"project": "blog"}).status_code == 403
    for stock in (f"user/{ada.id}/change/", f"user/{accounts.owner().id}/password/", "group/add/"):
        assert client.post(f"/admin/auth/{stock}", wider).status_code == 404
    with pytest.raises(Forbidden):
        people.set_password(actor, accounts.owner(), PASSWORD)
    assert accounts.actor_for(ada, "admin").projects == {"shop"}

from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.utils import timezone

from governance import tokens
from governance.errors import Conflict, Invalid
from governance.models import AuditEntry, ProjectGrant, Token
from tests.support import make_user, propose
from tests.team.support import error_of


def test_a_token_is_kept_only_as_a_digest_and_cannot_be_stored(owner):
    secret = tokens.create(owner, name="ci")["token"]
    kept = [*Token.objects.values(), *AuditEntry.objects.values(), tokens.list_tokens(owner)]
    assert secret.removeprefix("pal_") not in str(kept)
    with pytest.raises(Invalid, match="a Palace token"):
        propose(owner, f"Connect with {secret}")


def test_a_human_token_has_its_owners_rights_as_they_are_now(api):
    alice = make_user("alice", "Reviewer", ["shop", "blog"])
    token = api(role="human", user="alice", projects=["shop", "blog"])
    agent = api(user="alice")

    def rights(client):
        return tuple(client.get("whoami/").json()[name] for name in ("role", "projects"))

    assert rights(token) == ("reviewer", ["blog", "shop"])
    alice.groups.set([Group.objects.get(name="Viewer")])
    ProjectGrant.objects.filter(project="blog").delete()
    assert (rights(token), rights(agent)) == (("viewer", ["shop"]), ("agent", ["shop"]))
    alice.is_active = False
    alice.save()
    assert error_of(token.get("recall/")) == error_of(agent.get("recall/")) == (401, "unauthenticated")


def test_a_token_that_lost_its_only_project_does_not_gain_the_others(api):
    make_user("alice", "Reviewer", ["shop", "blog"])
    token = api(role="human", user="alice", projects=["shop"])
    ProjectGrant.objects.filter(project="shop").delete()
    assert token.get("whoami/").json()["projects"] == []


def test_an_agent_token_cannot_pass_for_a_person_of_the_same_name(api, owner):
    propose(owner, "The owner's own")
    assert api(name="owner").rows("proposals/") == []


def test_a_token_expires_and_its_last_use_is_noted(api):
    client = api(days=1)
    assert client.get("recall/").status_code == 200
    assert Token.objects.get().last_used_at
    Token.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert "expired" in client.get("recall/").json()["error"]["message"]


def test_a_shared_name_revokes_nothing(owner):
    first, second = (tokens.create(owner, name="ci")["id"] for _ in range(2))
    with pytest.raises(Conflict, match=f"{first}, {second}"):
        tokens.revoke(owner, token="ci")
    tokens.revoke(owner, token=str(first))
    assert tokens.revoke(owner, token="ci")["id"] == second
    assert AuditEntry.objects.filter(action="token.revoke").count() == 2


@pytest.mark.parametrize(
    "given",
    [{"name": " "}, {"name": "12"}, {"role": "root"}, {"user": "nobody"}, {"days": 0}, {"projects": ["a b"]}],
)
def test_a_bad_token_is_not_made(owner, given):
    with pytest.raises(Invalid):
        tokens.create(owner, **{"name": "ci", **given})
    assert not Token.objects.exists()


def test_the_rate_limit_is_for_each_token(api, settings):
    settings.PALACE_RATE_LIMIT = 3
    busy, other = api(), api()
    # Enough that the minute may end part of the way through.
    refused = next(filter(lambda answer: answer.status_code != 200, (busy.get("whoami/") for _ in range(8))))
    assert error_of(refused) == (429, "throttled")
    assert 1 <= int(refused["Retry-After"]) <= 61
    assert other.get("whoami/").status_code == 200


def test_repeated_failed_sign_ins_lock_that_name_out_from_that_address(palace, client):
    alice = make_user("alice", "Reviewer")
    alice.set_password("correct horse")
    alice.is_staff = True
    alice.save()

    def sign_in(password, address="192.0.2.1"):
        form = {"username": "alice", "password": password, "next": "/admin/"}
        return client.post("/admin/login/", form, REMOTE_ADDR=address).status_code

    assert [sign_in("wrong") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert sign_in("correct horse") == 429
    assert sign_in("correct horse", "192.0.2.2") == 302


def test_asking_for_agent_mode_does_not_let_a_viewers_token_propose(api):
    make_user("vera", "Viewer")
    token = api(role="human", user="vera")
    token.client.defaults["HTTP_X_PALACE_MODE"] = "agent"

    assert token.get("whoami/").json()["role"] == "agent"
    assert error_of(token.post("proposals/", type="decision", content="Mine")) == (403, "forbidden")
    assert api(user="vera").post("proposals/", type="decision", content="Mine").status_code == 201

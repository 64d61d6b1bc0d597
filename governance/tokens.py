"""Creating, listing and revoking tokens. `bearer` turns one into an Actor."""

import re
from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string

from governance import accounts, audit, scopes, screening
from governance.actors import Actor
from governance.errors import Conflict, Invalid, NotFound
from governance.models import Token, TokenRole
from governance.projects import remember
from governance.results import Result
from governance.secret_scan import find_secret
from governance.transactions import writing

NAME_CHARS = 100
LONGEST_LIFE_DAYS = 36_500
_MOST_PROJECTS = 200
_ID = re.compile(r"(?:.*#)?([0-9]{1,18})")


class TokenEvent(StrEnum):
    CREATED = "token.create"
    REVOKED = "token.revoke"


def create(
    actor: Actor,
    *,
    name: str,
    role: str = TokenRole.AGENT,
    projects: Sequence[str] = (),
    user: str = "",
    days: int | None = None,
) -> Result:
    """The result holds the token's text, which is kept nowhere."""
    actor.require_admin()
    secret = _new_secret()
    token = Token(
        name=_checked_name(name),
        digest=accounts.digest_of(secret),
        role=screening.choice("role", role, TokenRole).value,
        owner=_owner(user or actor.name),
    )
    token.projects = _checked_projects(token.owner, projects)
    if days is not None:
        if not 1 <= days <= LONGEST_LIFE_DAYS:
            raise Invalid("days", f"must be from 1 to {LONGEST_LIFE_DAYS:,}.")
        token.expires_at = timezone.now() + timedelta(days=days)
    with writing():
        token.save()
        for slug in token.projects:
            remember(slug)
        audit.log(actor, TokenEvent.CREATED, str(token), after=describe(token))
    return {**describe(token), "token": secret}


def list_tokens(actor: Actor) -> Result:
    return {"tokens": [describe(token) for token in visible_to(actor)]}


def revoke(actor: Actor, *, token: str) -> Result:
    """`token` is an id, or a name that only one token in use has."""
    with writing():
        found = _find(visible_to(actor), screening.storable("token", token, max_chars=2 * NAME_CHARS))
        if not found.revoked_at:
            before = describe(found)
            found.revoked_at = timezone.now()
            found.save(update_fields=["revoked_at"])
            audit.log(actor, TokenEvent.REVOKED, str(found), before=before, after=describe(found))
    return describe(found)


def describe(token: Token) -> Result:
    dates = {name: getattr(token, name) for name in ("created_at", "expires_at", "last_used_at")}
    return {
        "id": token.pk,
        "name": token.name,
        "role": token.role,
        "user": token.owner.get_username(),
        "projects": token.projects,
        "status": token.status,
        **{name: date and date.isoformat(timespec="seconds") for name, date in dates.items()},
    }


def visible_to(actor: Actor) -> QuerySet[Token]:
    actor.require_admin()
    return Token.objects.select_related("owner").order_by("id")


def _new_secret() -> str:
    """One that Palace would itself refuse to store. A few random ones hold no digit, and would pass."""
    while True:
        secret = f"pal_{get_random_string(43)}"
        if find_secret(secret):
            return secret


def _checked_name(name: str) -> str:
    name = screening.required("name", screening.line("name", name, max_chars=NAME_CHARS))
    if "#" in name or name.isdigit():
        raise Invalid("name", "would read as an id. Use words, without #, such as ci or alice-laptop.")
    return name


def _owner(username: str) -> User:
    user = User.objects.filter(username=screening.storable("user", username, max_chars=150)).first()
    if user is None or accounts.role_of(user) is None:
        raise Invalid("user", "must be an active account with a role. Add it in the admin first.")
    return user


def _checked_projects(owner: User, projects: Sequence[str]) -> list[str]:
    if len(projects) > _MOST_PROJECTS:
        raise Invalid("project", f"is given more than the limit of {_MOST_PROJECTS} times.")
    slugs = sorted(set(map(scopes.slug, projects)))
    person = accounts.actor_for(owner, "")
    if beyond := [slug for slug in slugs if not person.reaches(slug)]:
        raise Invalid("project", f"{beyond[0]} is not one of {person.name}'s projects.")
    return slugs


def _find(tokens: QuerySet[Token], reference: str) -> Token:
    id = _ID.fullmatch(reference)
    found = list(tokens.filter(pk=id[1]) if id else tokens.filter(name=reference))
    if not found:
        raise NotFound("token: no token has this id or name. List the tokens to see them.")
    in_use = [token for token in found if token.status == "active"]
    if len(in_use) > 1:
        raise Conflict(f"Several tokens have this name. Give one id: {', '.join(str(t.pk) for t in in_use)}.")
    return (in_use or found)[-1]

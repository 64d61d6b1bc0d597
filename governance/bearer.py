"""Who an HTTP request acts as. Its token gives the authority, and its other headers can only narrow that."""

import re
import threading
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from urllib.parse import unquote

from django.conf import settings
from django.contrib.auth.models import User
from django.db import OperationalError
from django.utils import timezone

from governance import accounts, scopes, screening
from governance.actors import Actor, Role
from governance.errors import Forbidden, Unavailable
from governance.models import Token, TokenRole

PROJECT_HEADER = "X-Palace-Project"
ALL_PROJECTS_HEADER = "X-Palace-All-Projects"
MODE_HEADER = "X-Palace-Mode"
MARKER_HEADER = "X-Palace-Marker"

_BEARER = re.compile(r"bearer +(\S+) *", re.IGNORECASE)
# Plain SQL: every request runs this, and the ORM would take longer to write it.
_OWNER_FIELDS = ("username", "is_active", "is_superuser")
_TOKEN_AND_OWNER = (
    f"SELECT token.*, {', '.join(_OWNER_FIELDS)} FROM governance_token token "
    "JOIN auth_user ON auth_user.id = owner_id WHERE digest = %s"
)
# Noting every use would turn each read into a write.
_USE_NOTED_EVERY = timedelta(minutes=1)


class Unauthenticated(Forbidden):
    code = "unauthenticated"


class Throttled(Unavailable):
    code = "throttled"

    def __init__(self, wait: int) -> None:
        super().__init__(
            f"This token is over the limit of {settings.PALACE_RATE_LIMIT:,} requests a minute. "
            f"Try again in {wait} s."
        )
        self.wait = wait


class RateLimit:
    """Counts each token's requests to this process, and starts afresh every minute."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._ends = 0.0
        self._lock = threading.Lock()

    def spend(self, token: Token) -> None:
        with self._lock:
            if (now := time.monotonic()) >= self._ends:
                self._counts.clear()
                self._ends = now + 60
            self._counts[token.digest] += 1
            if 0 < settings.PALACE_RATE_LIMIT < self._counts[token.digest]:
                raise Throttled(int(self._ends - now) + 1)


_rate_limit = RateLimit()


def authenticate(headers: Mapping[str, str], interface: str, *, project: str = "", mode: str = "") -> Actor:
    """Reads the token and its owner's rights afresh, so that a revocation holds on every host at once.

    `project` and `mode` stand for their headers, for clients that can be given only an address.
    """
    token = _token_in(headers.get("Authorization", ""))
    _rate_limit.spend(token)
    actor = _actor_for(token, interface)
    _note_use(token)
    modes = {
        screening.choice("mode", asked, TokenRole) for asked in (mode, headers.get(MODE_HEADER)) if asked
    }
    if TokenRole.AGENT in modes:
        marker = re.sub(r"\W", "", headers.get(MARKER_HEADER, ""), flags=re.ASCII)[:60]
        actor = replace(_as_agent(actor, token), agent_marker=marker, read_only=actor.role == Role.VIEWER)
    if named := (project or unquote(headers.get(PROJECT_HEADER, ""))).strip():
        actor = replace(actor, project=scopes.project_for(actor, named))
        if headers.get(ALL_PROJECTS_HEADER) != "true":
            actor = confined(actor)
    return actor


def confined(actor: Actor) -> Actor:
    """An agent that knows its project is held to it, and to palace scope."""
    return replace(actor, projects=frozenset({actor.project})) if actor.is_agent and actor.project else actor


def _token_in(authorization: str) -> Token:
    if not (match := _BEARER.fullmatch(authorization)):
        raise Unauthenticated("Send a token, as the header `Authorization: Bearer pal_...`.")
    token = next(iter(Token.objects.raw(_TOKEN_AND_OWNER, [accounts.digest_of(match[1])])), None)
    if token is None:
        raise Unauthenticated("This token is not known here. Ask an admin for one.")
    token.owner = User(pk=token.owner_id, **{name: getattr(token, name) for name in _OWNER_FIELDS})
    if token.status != "active":
        raise Unauthenticated(f"This token is {token.status}. Ask an admin for a new one.")
    return token


def _actor_for(token: Token, interface: str) -> Actor:
    try:
        actor = accounts.actor_for(token.owner, interface)
    except Forbidden:
        raise Unauthenticated("This token's owner is inactive or has no role. Ask an admin.") from None
    if token.projects:
        actor = replace(actor, projects=frozenset(filter(actor.reaches, token.projects)))
    if actor.projects and len(actor.projects) == 1:
        actor = replace(actor, project=min(actor.projects))
    return _as_agent(actor, token) if token.role == TokenRole.AGENT else actor


def _as_agent(actor: Actor, token: Token) -> Actor:
    return replace(actor, name=f"agent:{token}", role=Role.AGENT)


def _note_use(token: Token) -> None:
    now = timezone.now()
    if not token.last_used_at or now - token.last_used_at > _USE_NOTED_EVERY:
        # A full disk must not stop reads.
        with suppress(OperationalError):
            Token.objects.filter(pk=token.pk).update(last_used_at=now)

"""How any app adds a page to the admin, and a link to its navigation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import wraps
from typing import Any, TypeVar, cast

from django.contrib import admin
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from governance import accounts
from governance.actors import Actor, Role

View = TypeVar("View", bound=Callable[..., HttpResponse])


class Section(StrEnum):
    INBOX = "Inbox"
    KNOWLEDGE = "Knowledge"
    GUIDANCE = "Guidance"
    AGENT_VIEW = "Agent view"
    HEALTH = "Health"
    AUDIT = "Audit"
    SETTINGS = "Settings"


@dataclass(frozen=True)
class Page:
    route: str
    name: str
    view: Callable[..., HttpResponse]


@dataclass(frozen=True)
class Link:
    section: Section
    label: str
    url_name: str
    role: Role


PAGES: list[Page] = []
LINKS: list[Link] = []


def page(
    route: str, *, name: str, role: Role = Role.VIEWER, methods: Sequence[str] = ("GET",)
) -> Callable[[View], View]:
    """Serve a view under /admin/ to people with this role. It is called with the request and the actor."""

    def register(view: View) -> View:
        @require_http_methods([*methods, "HEAD"] if "GET" in methods else methods)
        @wraps(view)
        def checked(request: HttpRequest, **arguments: Any) -> HttpResponse:
            actor = actor_of(request)
            actor.require(role)
            return view(request, actor, **arguments)

        PAGES.append(Page(route, name, checked))
        return view

    return register


def add_link(section: Section, label: str, url_name: str, *, role: Role = Role.VIEWER) -> None:
    LINKS.append(Link(section, label, url_name, role))


def actor_of(request: HttpRequest) -> Actor:
    if "palace.actor" not in request.META:
        request.META["palace.actor"] = accounts.actor_for(cast(User, request.user), "admin")
    return cast(Actor, request.META["palace.actor"])


def holds(actor: Actor, role: Role) -> bool:
    """What takes an admin touches every project, so it takes one who is not confined to some."""
    return actor.role >= role and (role < Role.ADMIN or actor.projects is None)


def render_page(request: HttpRequest, template: str, /, *, status: int = 200, **context: Any) -> HttpResponse:
    return render(request, template, {**admin.site.each_context(request), **context}, status=status)

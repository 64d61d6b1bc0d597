"""Where knowledge lives (a Place), and which places a read sees (a View)."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from governance import rooms, screening
from governance.actors import Actor
from governance.errors import Forbidden, Invalid
from governance.models import Scope

_SLUG = re.compile(r"\w[\w.-]*")


class Place(NamedTuple):
    scope: str
    project: str = ""
    room: str = ""


class Shelf(NamedTuple):
    """All that decides whether a read sees a record."""

    project: str
    room: str
    type: str


@dataclass(frozen=True)
class View:
    projects: frozenset[str] = frozenset()  # besides palace scope, which every read sees
    paths: tuple[str, ...] | None = None  # sees the rooms that cover one of these; None sees every room
    type: str = ""

    def __call__(self, shelf: Shelf) -> bool:
        return (
            (not shelf.project or shelf.project in self.projects)
            and self.type in ("", shelf.type)
            and self.sees_room(shelf.room)
        )

    def sees_room(self, room: str) -> bool:
        return not room or self.paths is None or any(rooms.covers(room, path) for path in self.paths)


def slug(value: str) -> str:
    """The one spelling of a project's name."""
    project = screening.identifier("project", value)
    if not _SLUG.fullmatch(project):
        raise Invalid("project", "must be a slug of letters, digits, dots, dashes and underscores.")
    return project


def project_for(actor: Actor, project: str = "") -> str:
    """The project that a call means: the one it names, else the actor's own, else none."""
    if not project.strip():
        return actor.project
    project = slug(project)
    if not actor.reaches(project):
        allowed = ", ".join(sorted(actor.projects or ())) or "no project"
        raise Forbidden(f"project: this connection is confined to {allowed} and palace scope.")
    return project


def place_for(actor: Actor, *, scope: str = "", project: str = "", room: str = "") -> Place:
    """Where a write goes. With no scope, that is the narrowest one known."""
    project = project_for(actor, project)
    room = rooms.normalise(room, actor.repository) if room else ""
    narrowest = Scope.ROOM if room else Scope.PROJECT if project else Scope.PALACE
    chosen = screening.choice("scope", scope, Scope) if scope else narrowest
    if room and chosen != Scope.ROOM:
        raise Invalid("room", f"does not go with scope={chosen}. Leave out one of the two.")
    if chosen == Scope.PALACE:
        return Place(chosen.value)
    if not project:
        raise Invalid("project", f"is needed for {chosen} scope, and none is known here. Give its slug.")
    if chosen == Scope.ROOM and not room:
        raise Invalid("room", "is needed for room scope. Give a file, folder or glob, such as src/auth.")
    return Place(chosen.value, project, room)


def view_for(actor: Actor, *, scope: str = "", project: str = "", room: str = "", type: str = "") -> View:
    place = place_for(actor, scope=scope, project=project, room=room)
    paths = (place.room,) if place.room else () if scope else None
    return View(frozenset({place.project} - {""}), paths, type)

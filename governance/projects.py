"""Gives each repository its slug."""

import hashlib
import re
from collections.abc import Iterator

from governance import audit, limits, screening
from governance.actors import Actor, Role
from governance.errors import Conflict, Invalid
from governance.models import Project
from governance.transactions import writing

_LONGEST_IDENTITY = 500
_LONGEST_NAME = limits.SLUG_CHARS - 10


def remember(slug: str) -> None:
    """Keep a row for each project that holds something, so that it can be listed and granted."""
    if slug:
        Project.objects.bulk_create([Project(slug=slug)], ignore_conflicts=True)


def identify(actor: Actor, *, remote: str = "", folder: str = "") -> str:
    """The slug of the repository with this remote or, failing one, this main worktree.

    It is empty for a project beyond the actor's reach.
    """
    remote = screening.text("remote", remote, max_chars=_LONGEST_IDENTITY)
    folder = screening.text("folder", folder, max_chars=_LONGEST_IDENTITY)
    identity = remote or folder
    if not identity:
        raise Invalid("remote", "is needed, unless folder is given.")
    known = Project.objects.filter(identity=identity).values_list("slug", flat=True)
    if not (slug := known.first()):
        with writing():
            slug = known.first() or _claim_slug(actor, identity, folder)
    return slug if actor.reaches(slug) else ""


def _claim_slug(actor: Actor, identity: str, folder: str) -> str:
    # A repository that gains its first remote stays the project that it was.
    earlier = Project.objects.filter(identity=folder).first() if folder else None
    project = earlier or _free_project(identity)
    if actor.reaches(project.slug) and actor.role != Role.VIEWER:
        before = {"identity": project.identity}
        project.identity = identity
        project.save()
        audit.log(
            actor,
            audit.Event.PROJECT_IDENTIFIED,
            project.slug,
            project=project.slug,
            before=before,
            after={"identity": identity},
        )
    return project.slug


def _free_project(identity: str) -> Project:
    for slug in _slugs_for(identity):
        project = Project.objects.filter(slug=slug).first() or Project(slug=slug)
        if not project.identity:
            return project
    raise Conflict("Other repositories hold every slug that fits this one. Name it with --project.")


def _slugs_for(identity: str) -> Iterator[str]:
    *_, owner, name = ["", *identity.split("/")]
    yield _slugify(name)
    yield _slugify(f"{owner}-{name}")
    yield f"{_slugify(f'{owner}-{name}')}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"


def _slugify(name: str) -> str:
    return re.sub(r"[^\w.]+", "-", name.lower()).strip("-.")[:_LONGEST_NAME] or "project"

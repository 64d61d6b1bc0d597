"""Managing people: their role, their projects and their password."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any

from django.contrib.auth.models import Group, User

from governance import accounts, audit, scopes
from governance.actors import Actor, Role
from governance.errors import Conflict, Invalid
from governance.models import Project, ProjectGrant
from governance.transactions import writing

# The audit log names agents and Palace's own steps this way, and a person must not pass for one.
_RESERVED_NAMES = ("vault-file", "auto-apply")


class Event(StrEnum):
    USER_CREATED = "user.create"
    USER_EDITED = "user.edit"
    USER_DELETED = "user.delete"
    PASSWORD_SET = "user.password"
    PROJECT_CREATED = "project.create"


def save(actor: Actor, user: User, *, role: Role, projects: Iterable[str]) -> None:
    """Create or change an account. With no projects it is palace-wide."""
    actor.require_admin()
    projects = sorted(set(projects))
    with writing():
        stored = User.objects.filter(pk=user.pk).first()
        before = _audited(stored) if stored else None
        _check(actor, user, stored, keeps_rights=user.is_active and role == Role.ADMIN and not projects)
        user.is_superuser = user == accounts.owner()
        user.save()
        user.groups.set([Group.objects.get(name=role.name.title())])
        user.user_permissions.clear()
        ProjectGrant.objects.filter(user=user).delete()
        ProjectGrant.objects.bulk_create(ProjectGrant(user=user, project_id=slug) for slug in projects)
        if (after := _audited(user)) != before:
            event = Event.USER_EDITED if stored else Event.USER_CREATED
            audit.log(actor, event, user.username, before=before, after=after)


def set_password(actor: Actor, user: User, password: str) -> None:
    if actor.is_agent or actor.name != user.username:
        actor.require_admin()
    user.set_password(password)
    with writing():
        user.save(update_fields=["password"])
        audit.log(actor, Event.PASSWORD_SET, user.username)


def delete(actor: Actor, user: User) -> None:
    """What they wrote and decided stays, under their name."""
    actor.require_admin()
    if is_fixed(actor, user):
        raise Conflict("Neither the owner nor your own account can be deleted.")
    with writing():
        audit.log(actor, Event.USER_DELETED, user.username, before=_audited(user))
        user.delete()


def is_fixed(actor: Actor, user: User) -> bool:
    """The command line acts as the owner, and an admin must not lock themselves out."""
    return user.username == actor.name or user == accounts.owner()


def create_project(actor: Actor, *, project: str) -> Project:
    """Ahead of its first record, so that people can be granted it."""
    actor.require_admin()
    slug = scopes.slug(project)
    with writing():
        row, created = Project.objects.get_or_create(slug=slug)
        if not created:
            raise Invalid("project", "is already taken.")
        audit.log(actor, Event.PROJECT_CREATED, slug, project=slug)
    return row


def _check(actor: Actor, user: User, stored: User | None, *, keeps_rights: bool) -> None:
    if user.username.lower() in _RESERVED_NAMES:
        raise Invalid("username", "is a name that Palace uses in its audit log. Choose another.")
    if stored and is_fixed(actor, stored) and not keeps_rights:
        raise Conflict("The owner's account and your own stay active, palace-wide admins.")


def _audited(user: User) -> dict[str, Any]:
    return {
        "username": user.username,
        "active": user.is_active,
        "groups": sorted(user.groups.values_list("name", flat=True)),
        "projects": sorted(ProjectGrant.objects.filter(user=user).values_list("project_id", flat=True)),
    }

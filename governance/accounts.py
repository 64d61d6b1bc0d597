"""People: their roles, the owner account, and the links that sign the owner in."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import Group, Permission, User
from django.utils import timezone

from governance import audit
from governance.actors import Actor, Role
from governance.errors import Forbidden
from governance.models import ProjectGrant, SignInLink, State
from governance.transactions import writing

ROLE_PERMISSIONS = {
    Role.ADMIN: "administer_palace",
    Role.REVIEWER: "review_palace",
    Role.VIEWER: "view_palace",
}
SIGN_IN_LINK_LIFE = timedelta(hours=12)


def create_groups() -> None:
    for role, codename in ROLE_PERMISSIONS.items():
        group, created = Group.objects.get_or_create(name=role.name.title())
        if created:
            group.permissions.add(
                Permission.objects.get(content_type__app_label="governance", codename=codename)
            )


def create_owner() -> None:
    with writing():
        if not State.objects.filter(owner__isnull=False).exists():
            State.objects.update(owner=User.objects.create_superuser("owner"))


def owner() -> User:
    return User.objects.get(state__isnull=False)


def role_of(user: User) -> Role | None:
    roles = (role for role, codename in ROLE_PERMISSIONS.items() if user.has_perm(f"governance.{codename}"))
    return next(roles, None)


def actor_for(user: User, interface: str) -> Actor:
    role = role_of(user)
    if role is None:
        raise Forbidden("This account is inactive or has no role. Ask an admin to add it to a group.")
    granted = frozenset(ProjectGrant.objects.filter(user=user).values_list("project_id", flat=True))
    return Actor(name=user.get_username(), role=role, interface=interface, projects=granted or None)


def digest_of(secret: str) -> str:
    """How a generated secret is stored. It is random and long, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


def create_sign_in_link(actor: Actor) -> str:
    actor.require_admin()
    secret = secrets.token_urlsafe(32)
    with writing():
        SignInLink.objects.filter(expires_at__lte=timezone.now()).delete()
        link = SignInLink.objects.create(
            digest=digest_of(secret), user=owner(), expires_at=timezone.now() + SIGN_IN_LINK_LIFE
        )
        audit.log(actor, audit.Event.SIGN_IN_LINK_CREATED, link.user.get_username())
    return secret


def use_sign_in_link(secret: str) -> User | None:
    live = SignInLink.objects.filter(
        digest=digest_of(secret), expires_at__gt=timezone.now(), user__is_active=True
    )
    with writing():
        link = live.select_related("user").first()
        if link is None:
            return None
        link.delete()
        audit.log(actor_for(link.user, "admin"), audit.Event.SIGN_IN_LINK_USED, link.user.get_username())
    return link.user

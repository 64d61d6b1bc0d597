"""People: their roles, the owner account, and the links that sign the owner in."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import Group, Permission, User
from django.db import connection
from django.utils import timezone

from governance import audit
from governance.actors import Actor, Role
from governance.errors import Forbidden
from governance.models import SignInLink, State
from governance.transactions import writing

ROLE_PERMISSIONS = {
    Role.ADMIN: "administer_palace",
    Role.REVIEWER: "review_palace",
    Role.VIEWER: "view_palace",
}
SIGN_IN_LINK_LIFE = timedelta(hours=12)
# Every request with a token asks this, and `has_perm` and the ORM would take several times as long.
_RIGHTS = """
    SELECT 'permission', codename FROM auth_permission WHERE id IN (
        SELECT permission_id FROM auth_user_user_permissions WHERE user_id = %(user)s
        UNION ALL
        SELECT permission_id FROM auth_group_permissions
        WHERE group_id IN (SELECT group_id FROM auth_user_groups WHERE user_id = %(user)s)
    )
    UNION ALL
    SELECT 'project', project_id FROM governance_projectgrant WHERE user_id = %(user)s
"""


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
    return _rights_of(user)[0]


def actor_for(user: User, interface: str) -> Actor:
    role, granted = _rights_of(user)
    if role is None:
        raise Forbidden("This account is inactive or has no role. Ask an admin to add it to a group.")
    return Actor(name=user.get_username(), role=role, interface=interface, projects=granted or None)


def _rights_of(user: User) -> tuple[Role | None, frozenset[str]]:
    with connection.cursor() as cursor:
        cursor.execute(_RIGHTS, {"user": user.pk})
        rows = cursor.fetchall()
    held = {name for kind, name in rows if kind == "permission"}
    roles = (role for role, codename in ROLE_PERMISSIONS.items() if user.is_superuser or codename in held)
    granted = frozenset(name for kind, name in rows if kind == "project")
    return next(roles, None) if user.is_active else None, granted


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

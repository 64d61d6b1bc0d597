"""What guidance needs on a palace's first run."""

from governance.actors import Actor, Role
from guidance import vault
from guidance.models import Vault


def set_up() -> None:
    """The first host binds its vault. A host that joins later leaves notes and files alone."""
    if not Vault.objects.exclude(host="").exists():
        vault.bind(Actor(name="set-up", role=Role.ADMIN, interface="set-up"))

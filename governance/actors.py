"""Who is acting. Adapters build an Actor from a credential, never from a call's arguments."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from django.db.models import Q

from governance.errors import Forbidden


class Role(IntEnum):
    AGENT = 0
    VIEWER = 1
    REVIEWER = 2
    ADMIN = 3


@dataclass(frozen=True, kw_only=True)
class Actor:
    name: str
    role: Role
    interface: str
    projects: frozenset[str] | None = None  # what it is confined to, besides palace scope; None is everything
    project: str = ""  # for calls that name none
    repository: Path | None = None  # the checkout that this process can see
    agent_marker: str = ""  # the environment variable that made a command act as an agent
    read_only: bool = False  # a viewer who acts as an agent

    @property
    def is_agent(self) -> bool:
        return self.role == Role.AGENT

    @property
    def reach(self) -> Q:
        """The rows within this actor's projects. An empty `project` is palace scope."""
        return Q() if self.projects is None else Q(project__in=["", *self.projects])

    def reaches(self, project: str) -> bool:
        return self.projects is None or not project or project in self.projects

    def require(self, role: Role) -> None:
        if self.role >= role:
            return
        if self.agent_marker:
            raise Forbidden(
                f"This needs a person, and {self.agent_marker} is set, so this is a coding agent's shell. "
                "Ask them to use the admin or their own terminal."
            )
        if self.is_agent:
            raise Forbidden("This needs a person. Agents propose; ask a reviewer to use the admin.")
        raise Forbidden(f"This needs the {role.name.lower()} role. Ask an admin for it.")

    def may_change(self, project: str) -> bool:
        return self.role >= Role.REVIEWER and (self.projects is None or project in self.projects)

    def require_change(self, project: str) -> None:
        self.require(Role.REVIEWER)
        if not self.may_change(project):
            raise Forbidden(
                "You review only some projects, and this change reaches beyond them. "
                "Ask a palace-wide reviewer."
            )

    def require_admin(self) -> None:
        """For what touches every project at once: accounts, tokens, backups, purging."""
        self.require(Role.ADMIN)
        self.require_change("")

    def require_proposer(self) -> None:
        if self.read_only:
            raise Forbidden("This is a viewer's token, which only reads. Ask an admin for an agent token.")
        if not self.is_agent:
            self.require(Role.REVIEWER)

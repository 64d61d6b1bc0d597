"""How a command or a stdio server reaches the palace, and on whose authority."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from django.conf import settings

from governance import accounts, bearer, projects, scopes
from governance.actors import Actor, Role
from governance.errors import Forbidden
from governance.repository import find_repository
from governance.results import Result
from palace import home, tools

_AGENT_MARKERS = ("CLAUDECODE", "CURSOR_AGENT", "GEMINI_CLI")


class Access(Protocol):
    """A way to call tools: on the local data or, with PALACE_TOKEN, on the team's server."""

    @property
    def is_agent(self) -> bool: ...

    @property
    def project(self) -> str:
        """The project of calls that name none, or empty."""

    def call(self, name: str, arguments: Mapping[str, Any], *, client: str = "") -> Result:
        """`client` is the name that an MCP client gave itself. It labels an agent, and grants nothing."""


class Local:
    def __init__(self, actor: Actor, *, named_by_client: bool = True) -> None:
        self.actor = actor
        self.is_agent = actor.is_agent
        self.project = actor.project
        self._named_by_client = named_by_client and actor.is_agent

    def call(self, name: str, arguments: Mapping[str, Any], *, client: str = "") -> Result:
        actor = (
            replace(self.actor, name=f"agent:{client}") if client and self._named_by_client else self.actor
        )
        return tools.call_from_worker(actor, name, arguments)


def agent_marker() -> str:
    """The variable that shows this to be a coding agent's shell, if any."""
    markers = (name for name in sorted(os.environ) if name in _AGENT_MARKERS or name.startswith("CODEX_"))
    return next((name for name in markers if os.environ[name]), "")


def refuse_agents_shell() -> None:
    """For what needs a person but no data, and so also works with a team's server."""
    if marker := agent_marker():
        Actor(name="agent:cli", role=Role.AGENT, interface="cli", agent_marker=marker).require(Role.VIEWER)


def open_access(
    interface: str,
    *,
    agent: bool,
    project: str = "",
    all_projects: bool = False,
    timeout: float | None = None,
) -> Access:
    """`timeout` is the seconds to wait for the team's server to connect, and then to answer."""
    if settings.PALACE_TOKEN:
        from palace.remote import Remote

        marker = _marker_for(interface)
        return Remote(agent=agent, marker=marker, project=project, all_projects=all_projects, timeout=timeout)
    return Local(local_actor(interface, agent=agent, project=project, all_projects=all_projects))


def local_actor(interface: str, *, agent: bool, project: str = "", all_projects: bool = False) -> Actor:
    """The owner, or an agent confined to its project."""
    actor = placeless_actor(interface, agent=agent)
    repository = find_repository(Path.cwd())
    if project:
        project = scopes.project_for(actor, project)
    elif repository:
        project = projects.identify(actor, remote=repository.remote, folder=repository.folder)
    actor = replace(actor, project=project, repository=repository.root if repository else None)
    return actor if all_projects else bearer.confined(actor)


def placeless_actor(interface: str, *, agent: bool) -> Actor:
    """It makes no project of the working directory. Sets up the data folder if it is new."""
    if settings.PALACE_TOKEN:
        raise Forbidden(
            "PALACE_TOKEN is set, and this command works only on local data. "
            "Run it on the server, or unset PALACE_TOKEN."
        )
    home.ensure_ready()
    if not agent:
        return accounts.actor_for(accounts.owner(), interface)
    marker = _marker_for(interface)
    return Actor(name=f"agent:{interface}", role=Role.AGENT, interface=interface, agent_marker=marker)


def _marker_for(interface: str) -> str:
    """Only a command is an agent because of its shell. An MCP server is one because of its mode."""
    return agent_marker() if interface == "cli" else ""

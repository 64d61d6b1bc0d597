"""How a client on this machine reaches the palace that this command is using."""

import os
import shutil
import sys
import sysconfig
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode

from django.conf import settings

TOKEN = "PALACE_TOKEN"
_USUAL_HOME = "~/.local/share/palace"


@dataclass(frozen=True)
class Launch:
    program: str
    project: str = ""
    named_project: bool = False  # a person chose it, so the server cannot work it out from the repository
    url: str = ""  # a team's server; without one the client starts the program
    settings: dict[str, str] = field(default_factory=dict)
    secrets: tuple[str, ...] = ()  # variables that are passed on by name, and never written

    @property
    def mcp_url(self) -> str:
        query = {"mode": "agent", "project": self.project} if self.project else {"mode": "agent"}
        return f"{self.url}/mcp?{urlencode(query)}"

    def project_option(self, *, always: bool = False) -> list[str]:
        return ["--project", self.project] if self.project and (always or self.named_project) else []


def current(*, project: str = "", named_project: bool = False) -> Launch:
    if settings.PALACE_TOKEN:
        return Launch(_program(), project, named_project, url=settings.PALACE_URL)
    secrets = ("PALACE_DATABASE_URL",) if os.environ.get("PALACE_DATABASE_URL") else ()
    return Launch(_program(), project, named_project, settings=_settings(), secrets=secrets)


def portable(path: Path) -> str:
    """With `~` for the home folder, so that it is also right for a teammate."""
    home = Path.home().resolve()
    return f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else path.as_posix()


def _program() -> str:
    """`palace`, if a client will find it. A virtual environment is on PATH only in this shell."""
    scripts = sysconfig.get_path("scripts")
    in_environment = sys.prefix != sys.base_prefix
    lasting = [folder for folder in os.get_exec_path() if not (in_environment and folder == scripts)]
    installed = shutil.which("palace", path=os.pathsep.join(lasting))
    return (
        "palace"
        if installed
        else Path(shutil.which("palace", path=scripts) or sys.argv[0]).absolute().as_posix()
    )


def _settings() -> dict[str, str]:
    """Those that differ from the defaults. A client often starts servers without the shell's variables."""
    chosen = {}
    moved = os.environ.get("PALACE_HOME") or os.environ.get("XDG_DATA_HOME")
    if moved and portable(settings.PALACE_HOME) != _USUAL_HOME:
        chosen["PALACE_HOME"] = portable(settings.PALACE_HOME)
    if os.environ.get("PALACE_VAULT"):
        chosen["PALACE_VAULT"] = portable(settings.PALACE_VAULT)
    if model := os.environ.get("PALACE_MODEL"):
        chosen["PALACE_MODEL"] = model
    return chosen

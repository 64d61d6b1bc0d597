"""Where people reach this palace's server."""

import socket
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings

from governance import accounts
from governance.actors import Actor

PORT = 8750


def remember(host: str, port: int) -> None:
    """Note where the server listens, for the links that other commands print."""
    name = "localhost" if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    _last_served().write_text(f"http://{name}:{port}")


def base_url() -> str:
    if settings.PALACE_URL:
        return str(settings.PALACE_URL)
    return _last_served().read_text() if _last_served().exists() else f"http://127.0.0.1:{PORT}"


def own_names() -> set[str]:
    """The host names that the server answers to."""
    machine = socket.gethostname().lower()
    return {*settings.ALLOWED_HOSTS, machine, f"{machine}.local", urlsplit(base_url()).hostname or machine}


def sign_in_url(actor: Actor) -> str:
    return f"{base_url()}/admin/sign-in/{accounts.create_sign_in_link(actor)}/"


def _last_served() -> Path:
    return Path(settings.PALACE_HOME) / "address"

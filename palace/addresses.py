"""Where people reach this palace's server."""

import ipaddress
from pathlib import Path

from django.conf import settings

from governance import accounts
from governance.actors import Actor

PORT = 8750


def remember(host: str, port: int) -> None:
    """Note where the server listens, for the links that other commands print."""
    address = ipaddress.ip_address(host)
    name = "localhost" if address.is_unspecified else f"[{host}]" if address.version == 6 else host
    _last_served().write_text(f"http://{name}:{port}")


def base_url() -> str:
    if settings.PALACE_URL:
        return str(settings.PALACE_URL)
    return _last_served().read_text() if _last_served().exists() else f"http://127.0.0.1:{PORT}"


def sign_in_url(actor: Actor) -> str:
    return f"{base_url()}/admin/sign-in/{accounts.create_sign_in_link(actor)}/"


def _last_served() -> Path:
    return Path(settings.PALACE_HOME) / "address"

"""What is wrong with a client's config. It starts nothing: the repository may be a stranger's."""

import re
import shutil
from pathlib import Path

from django.conf import settings

from palace.clients import claude, launch
from palace.clients.config_file import ConfigFile
from palace.clients.context import EVENTS
from palace.clients.entries import CLIENTS, NAME, Client


def is_connected(name: str, root: Path) -> bool:
    return bool(CLIENTS[name].held(ConfigFile(root, CLIENTS[name].file)))


def problem(name: str, root: Path) -> str:
    client = CLIENTS[name]
    config = ConfigFile(root, client.file)
    found = _over_stdio(client, config) if "command" in client.held(config) else _over_http(client, config)
    if name == "claude" and not found:
        hooks = ConfigFile(root, claude.FILE)
        if not all(claude.our_hooks(hooks, event) for event in EVENTS.values()):
            return f"{claude.FILE} lacks Palace's hooks."
    return found and f"{client.file} {found}."


def _over_stdio(client: Client, config: ConfigFile) -> str:
    entry, here = client.held(config), launch.current()
    if not shutil.which(str(entry["command"])):
        return f"starts {entry['command']}, which is not on this machine or not on PATH"
    if re.search(r"--mode\W+human", str(entry.get("args"))):
        return "starts Palace in human mode, so the agent can approve its own proposals"
    if here.url:
        return "starts a local server, though PALACE_TOKEN points to a team's"
    written = config.get(client.servers, NAME, "env", default={}).get("PALACE_HOME")
    if written != here.settings.get("PALACE_HOME"):
        return f"uses {written or 'the default data folder'}, and this shell uses {settings.PALACE_HOME}"
    return ""


def _over_http(client: Client, config: ConfigFile) -> str:
    if not settings.PALACE_TOKEN:
        return f"uses a team's server, and {launch.TOKEN} is not set"
    if not str(client.held(config).get(client.url_key)).startswith(f"{settings.PALACE_URL}/mcp"):
        return "uses another server than PALACE_URL"
    return ""

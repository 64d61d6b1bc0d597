"""What Claude Code gets besides the server: hooks, and rules that keep its agent from acting as a person."""

import re
import shlex
from pathlib import Path
from typing import Any

from django.conf import settings

from guidance import binding
from palace.clients.config_file import ConfigFile
from palace.clients.context import EVENTS
from palace.clients.launch import Launch, portable

FILE = ".claude/settings.json"
# `mcp` is here because it has a human mode.
HUMAN_COMMANDS = [
    "approve",
    "reject",
    "undo",
    "store-direct",
    "proposals",
    "digest",
    "purge",
    "vault",
    "login",
    "token",
    "backup",
    "restore",
    "mcp",
]
_UNSETTING_THE_MARKER = "Bash(*CLAUDECODE*palace *)"
_HOOK_SECONDS = 10
_OUR_HOOK = re.compile(r"""(^|[\s/'"])palace(\.exe)?['"]? hook """, re.IGNORECASE)
_OUR_RULE = re.compile(rf"Bash\((.*/)?palace(\.exe)? ({'|'.join(HUMAN_COMMANDS)}) \*\)")


def add(config: ConfigFile, launch: Launch) -> None:
    for name, event in EVENTS.items():
        hook = {"type": "command", "command": _hook_command(name, launch), "timeout": _HOOK_SECONDS}
        if [held["command"] for held in our_hooks(config, event)] != [hook["command"]]:
            # With no matcher it also runs on resuming, clearing and compacting.
            config.put("hooks", event, value=[*_other_groups(config, event), {"hooks": [hook]}])
    programs = dict.fromkeys(["palace", launch.program])
    rules = [f"Bash({program} {command} *)" for program in programs for command in HUMAN_COMMANDS]
    rules += [_UNSETTING_THE_MARKER, _vault_rule()]
    held = config.get("permissions", "deny", default=[])
    config.put("permissions", "deny", value=held + [rule for rule in rules if rule not in held])


def remove(config: ConfigFile) -> None:
    for event in EVENTS.values():
        config.put("hooks", event, value=_other_groups(config, event))
    held = config.get("permissions", "deny", default=[])
    ours = [_UNSETTING_THE_MARKER, _vault_rule()]
    others = [rule for rule in held if rule not in ours and not _OUR_RULE.fullmatch(str(rule))]
    config.put("permissions", "deny", value=others)


def our_hooks(config: ConfigFile, event: str) -> list[dict[str, Any]]:
    return [hook for group in config.get("hooks", event, default=[]) for hook in _ours_in(group)]


def _ours_in(group: Any) -> list[dict[str, Any]]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    if not isinstance(hooks, list):
        return []
    return [hook for hook in hooks if isinstance(hook, dict) and _OUR_HOOK.search(str(hook.get("command")))]


def _other_groups(config: ConfigFile, event: str) -> list[Any]:
    others = []
    for group in config.get("hooks", event, default=[]):
        if not (ours := _ours_in(group)):
            others.append(group)
        elif rest := [hook for hook in group["hooks"] if hook not in ours]:
            others.append(group | {"hooks": rest})
    return others


def _hook_command(name: str, launch: Launch) -> str:
    """A hook runs in a shell that has the client's environment, secrets included."""
    variables = {"PALACE_URL": launch.url} if launch.url else launch.settings
    words = [launch.program, "hook", name, *launch.project_option(), *(["--team"] if launch.url else [])]
    return " ".join([*(f"{key}={shlex.quote(value)}" for key, value in variables.items()), shlex.join(words)])


def _vault_rule() -> str:
    """In a rule, one leading slash means the project's folder and two mean the file system's root."""
    folder = re.sub(r"[*?[\]]", r"\\\g<0>", portable(_vault()))
    return f"Edit({'/' if folder.startswith('/') else ''}{folder}/**)"


def _vault() -> Path:
    """The folder that is served, which this shell's PALACE_VAULT need not name."""
    has_local_data = not settings.PALACE_TOKEN and settings.SECRET_KEY_FILE.exists()
    folder = binding.current().folder if has_local_data else None
    return folder.root if folder else Path(settings.PALACE_VAULT)

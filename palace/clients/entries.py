"""Where each client lists its MCP servers, and the entry that it needs for Palace."""

from dataclasses import dataclass, field
from typing import Any

from palace.clients.config_file import ConfigFile
from palace.clients.launch import TOKEN, Launch

NAME = "palace"
Entry = dict[str, Any]

# What `connect` decides. An entry's other keys, such as a timeout, are the user's.
_OUR_KEYS = {"type", "command", "args", "cwd", "url", "httpUrl", "bearer_token_env_var"}
_SETTINGS = ["PALACE_HOME", "PALACE_VAULT", "PALACE_MODEL", "PALACE_DATABASE_URL"]


@dataclass(frozen=True, kw_only=True)
class Client:
    title: str
    file: str
    servers: str = "mcpServers"
    variable: str = ""  # how its file refers to an environment variable, if it can
    stdio: Entry = field(default_factory=dict)
    http: Entry = field(default_factory=dict)
    url_key: str = "url"
    starts_in_repository: bool = True
    next_step: str

    def held(self, config: ConfigFile) -> Entry:
        entry: Entry = config.get(self.servers, NAME, default={})
        return entry

    def add(self, config: ConfigFile, launch: Launch) -> None:
        entry = self._over_http(launch) if launch.url else self._over_stdio(launch)
        held = self.held(config)
        if bool(launch.url) != ("command" in held):
            entry = {key: value for key, value in held.items() if key not in _OUR_KEYS} | entry
            entry |= self._with_users_additions(config, entry)
        config.put(
            self.servers, NAME, value={key: value for key, value in entry.items() if value not in ({}, [])}
        )

    def remove(self, config: ConfigFile) -> None:
        config.put(self.servers, NAME, value=None)

    def arguments(self, launch: Launch) -> list[str]:
        return ["mcp", *launch.project_option(always=not self.starts_in_repository)]

    def _over_stdio(self, launch: Launch) -> Entry:
        entry = {**self.stdio, "command": launch.program, "args": self.arguments(launch)}
        if not self.variable:
            return entry | {"env": launch.settings, "env_vars": _SETTINGS}
        return entry | {"env": launch.settings | {name: self.variable % name for name in launch.secrets}}

    def _over_http(self, launch: Launch) -> Entry:
        entry = {**self.http, self.url_key: launch.mcp_url}
        if not self.variable:
            return entry | {"bearer_token_env_var": TOKEN}
        return entry | {"headers": {"Authorization": f"Bearer {self.variable % TOKEN}"}}

    def _with_users_additions(self, config: ConfigFile, entry: Entry) -> Entry:
        merged: Entry = {}
        for key in entry.keys() & {"env", "headers"}:
            held = config.get(self.servers, NAME, key, default={})
            merged[key] = {name: held[name] for name in held if not name.startswith("PALACE_")} | entry[key]
        if "env_vars" in entry:
            held = config.get(self.servers, NAME, "env_vars", default=[])
            merged["env_vars"] = held + [name for name in entry["env_vars"] if name not in held]
        return merged


CLIENTS = {
    "claude": Client(
        title="Claude Code",
        file=".mcp.json",
        variable="${%s}",
        stdio={"type": "stdio"},
        http={"type": "http"},
        next_step="Start Claude Code here, and accept the palace server when it asks.",
    ),
    "cursor": Client(
        title="Cursor",
        file=".cursor/mcp.json",
        variable="${env:%s}",
        stdio={"type": "stdio"},
        starts_in_repository=False,
        next_step="Open this folder in Cursor, and switch palace on in its MCP settings.",
    ),
    "codex": Client(
        title="Codex",
        file=".codex/config.toml",
        servers="mcp_servers",
        next_step="Start Codex here and trust the folder: it reads this file only then.",
    ),
    "vscode": Client(
        title="VS Code",
        file=".vscode/mcp.json",
        servers="servers",
        variable="${env:%s}",
        stdio={"type": "stdio", "cwd": "${workspaceFolder}"},
        http={"type": "http"},
        next_step="Open this folder in VS Code, and trust the palace server when it asks.",
    ),
    "gemini": Client(
        title="Gemini CLI",
        file=".gemini/settings.json",
        variable="${%s}",
        url_key="httpUrl",
        next_step="Start Gemini CLI here and trust the folder: it reads this file only then.",
    ),
}

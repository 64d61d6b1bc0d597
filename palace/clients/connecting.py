"""Puts Palace in a client's files in a repository, or takes it out."""

from pathlib import Path

from governance.repository import find_repository
from governance.results import Result
from palace.clients import claude
from palace.clients.config_file import ConfigFile
from palace.clients.entries import CLIENTS
from palace.clients.launch import TOKEN, Launch


def project_root() -> Path:
    repository = find_repository(Path.cwd())
    return (repository.root if repository else Path.cwd()).resolve()


def connect(name: str, launch: Launch, *, dry_run: bool) -> Result:
    client, root = CLIENTS[name], project_root()
    configs = [ConfigFile(root, client.file)]
    client.add(configs[0], launch)
    if name == "claude":
        configs.append(ConfigFile(root, claude.FILE))
        claude.add(configs[1], launch)
    result = _save(name, configs, dry_run) | {
        "project": launch.project or None,
        "advice": _advice(name, launch),
    }
    if dry_run:
        return result
    from palace.clients import probe

    return result | {"tools": probe.count_tools(launch, client.arguments(launch), root)}


def disconnect(name: str, *, dry_run: bool) -> Result:
    root = project_root()
    configs = [ConfigFile(root, CLIENTS[name].file)]
    CLIENTS[name].remove(configs[0])
    if name == "claude":
        configs.append(ConfigFile(root, claude.FILE))
        claude.remove(configs[1])
    return _save(name, configs, dry_run)


def _save(name: str, configs: list[ConfigFile], dry_run: bool) -> Result:
    # Working out every change first means that one bad file leaves all of them alone.
    changes = [{"file": config.name, "diff": config.diff()} for config in configs]
    for config in [] if dry_run else configs:
        config.save()
    return {
        "client": name,
        "dry_run": dry_run,
        "files": changes,
        "project": None,
        "tools": None,
        "advice": [],
    }


def _advice(name: str, launch: Launch) -> list[str]:
    client, advice = CLIENTS[name], []
    for variable in [TOKEN] if launch.url else launch.secrets:
        advice.append(f"{variable} was not written: it must be set wherever {client.title} is started.")
    if launch.program != "palace" and (name == "claude" or not launch.url):
        advice.append(
            "`palace` is not on PATH outside this environment, so its full path was written. "
            "Before you commit that, install it with `uv tool install` or pipx, and connect again."
        )
    if launch.settings:
        advice.append(
            f"Written from your environment, which a teammate's may not match: {', '.join(launch.settings)}."
        )
    if not launch.project:
        advice.append(
            "This is no git repository, so the agent can reach every project. --project confines it."
        )
    return [*advice, client.next_step]

"""The git repository around a folder, and what identifies it."""

import re
from dataclasses import dataclass
from pathlib import Path

from governance.working_tree import git

# Both `scheme://user:password@host:port/path` and `user@host:path`. Credentials and port are dropped.
_NETWORK_REMOTE = re.compile(
    r"\w[\w+.-]*://(?:[^/]*@)?([^/:]+)(?::\d*)?/(.+)|(?:[^/]*@)?([^/:]{2,}):(?!//)/?(.+)"
)


@dataclass(frozen=True)
class Repository:
    root: Path
    folder: str  # the main worktree's, which all worktrees share
    remote: str  # `host/owner/name`, a local path, or empty


def find_repository(start: Path) -> Repository | None:
    paths = git(
        start, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"
    ).splitlines()
    if len(paths) != 2:
        return None
    root, git_folder = map(Path, paths)
    folder = git_folder.parent if git_folder.name.startswith(".") else git_folder
    settings = git(root, "config", "--get-regexp", r"^remote\..*\.url$").splitlines()
    remotes = dict(line.partition(" ")[::2] for line in settings)
    url = remotes.get("remote.origin.url") or next(iter(remotes.values()), "")
    return Repository(root, folder.as_posix(), url and _normalise_remote(url, folder))


def _normalise_remote(url: str, folder: Path) -> str:
    if match := _NETWORK_REMOTE.fullmatch(url):
        remote = "/".join(filter(None, match.groups())).lower()
    else:
        remote = (folder / url.removeprefix("file://")).resolve().as_posix()
    return remote.rstrip("/").removesuffix(".git").rstrip("/")

"""The files of a repository or plain folder. Nothing outside it is read, whatever a path or a link says."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from governance.errors import PalaceError
from governance.files import replacing
from governance.line_ends import plain_line_ends

# Other people's files, which may well hold rules and decisions of their own.
FOREIGN_FOLDERS = frozenset(
    {
        ".git",
        ".venv",
        "venv",
        "node_modules",
        "site-packages",
        "vendor",
        "third_party",
        "fixtures",
        "testdata",
    }
)


class Unreadable(PalaceError):
    code = "unreadable"


class Outside(Unreadable):
    pass


def git(root: Path, *arguments: str) -> str:
    """What git prints, or nothing where it fails or is not installed."""
    command = ["git", "--literal-pathspecs", "-C", str(root), *arguments]
    try:
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
    return os.fsdecode(done.stdout).removesuffix("\n")


def files(folder: Path) -> list[Path]:
    """Every file under the folder that git does not ignore, in a fixed order."""
    names = git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    if listed := sorted(set(filter(None, names))):
        return [folder / name for name in listed]
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = set(folders) - FOREIGN_FOLDERS
        found += (Path(parent, name) for name in names)
    return sorted(found)


def inside(root: Path, path: Path) -> Path:
    """Where the path really leads, if that is inside the root and is not git's own data."""
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(root) or ".git" in map(str.lower, real.relative_to(root).parts):
        raise Outside("it leads outside the repository")
    return real


def read_bytes(root: Path, path: Path, limit: int) -> bytes:
    try:
        real = inside(root, path)
        size = real.stat().st_size
        if not real.is_file():
            raise Unreadable("it is not a regular file")
        if size > limit:
            raise Unreadable(f"it is larger than the limit of {limit // 2**20} MB")
        return real.read_bytes()
    except (OSError, ValueError) as error:
        raise Unreadable(f"it cannot be read: {getattr(error, 'strerror', error)}") from error


def read_as_saved(root: Path, path: Path, limit: int) -> str:
    try:
        return read_bytes(root, path, limit).decode()
    except UnicodeDecodeError as error:
        raise Unreadable(f"it is not UTF-8 (byte {error.start}); save it as UTF-8") from error


def read_text(root: Path, path: Path, limit: int) -> str:
    """With no byte order mark, and LF for line ends."""
    text = read_as_saved(root, path, limit).removeprefix("\ufeff")
    return plain_line_ends(text)


def write(path: Path, pieces: Iterable[str]) -> None:
    """All or nothing. A link stays a link, and a file keeps its permissions."""
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise Unreadable(f"{path} cannot be written: name a regular file in a folder that exists.")
    with replacing(path) as stream:
        stream.writelines(piece.encode() for piece in pieces)

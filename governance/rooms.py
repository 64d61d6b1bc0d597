"""A room is a file, folder or glob, relative to a repository's root."""

import posixpath
import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from governance import limits, screening
from governance.errors import Invalid

_GLOB_SIGN = re.compile(r"[*?\[{]")
_ABSOLUTE = re.compile(r"/|~/|[A-Za-z]:/")
_MOST_WILDCARDS = 5
_MOST_ALTERNATIVES = 100


def normalise(value: str, repository: Path | None = None, *, field: str = "room") -> str:
    """The one spelling of a room. The repository's root gives an empty string."""
    room = screening.text(field, value, max_chars=limits.ROOM_CHARS).strip().replace("\\", "/")
    room = posixpath.normpath(room)
    if repository and Path(room).is_relative_to(repository):
        room = Path(room).relative_to(repository).as_posix()
    if _ABSOLUTE.match(room) or room.split("/")[0] == ".." or "\n" in room:
        raise Invalid(
            field, "must be one path inside the repository, relative to its root, such as src/auth."
        )
    if _GLOB_SIGN.search(room):
        _check_glob(field, room)
    return "" if room == "." else room


def covers(room: str, path: str) -> bool:
    """Whether the room is the path, contains it, or matches it or one of its folders."""
    if f"{path}/".startswith(f"{room}/"):
        return True
    return bool(_GLOB_SIGN.search(room)) and _matcher(room)(path)


@lru_cache(maxsize=8192)
def _matcher(room: str) -> Callable[[str], bool]:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.CASE | glob.FORCEUNIX
    return glob.compile([room, f"{room}/**"], flags=flags, limit=2 * _MOST_ALTERNATIVES).match


def _check_glob(field: str, room: str) -> None:
    import bracex

    try:
        alternatives = bracex.expand(room, limit=_MOST_ALTERNATIVES)
    except bracex.ExpansionLimitException:
        raise Invalid(field, f"has more than the limit of {_MOST_ALTERNATIVES} alternatives.") from None
    # Matching time grows steeply with each wildcard.
    if any(len(re.findall(r"\*+", glob)) > _MOST_WILDCARDS for glob in alternatives):
        raise Invalid(field, f"has more than the limit of {_MOST_WILDCARDS} wildcards. Simplify it.")

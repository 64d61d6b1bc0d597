"""The vault's folder: reading note files cheaply, and replacing them without losing an editor's save."""

import hashlib
import os
import stat
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from governance import limits
from guidance import paths, swapping
from guidance.paths import NotePath
from guidance.problems import Problem

_SECOND = 10**9
_Signature = tuple[int, int, int, int]


class Version(NamedTuple):
    """What a note holds at one time. A note that does not exist has no text and an empty hash."""

    text: str | None
    hash: str

    @classmethod
    def of(cls, text: str | None) -> "Version":
        return cls(text, "" if text is None else hashlib.sha256(text.encode()).hexdigest())


ABSENT = Version.of(None)


class Unreadable(Exception):
    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(problem)
        self.problem = problem
        self.fix = fix

    def at(self, where: NotePath, *, earlier: bool) -> Problem:
        served = "an earlier version is served" if earlier else "nothing of it is served"
        return Problem(where.path, f"the file is not read, because {self.problem}; {served}", self.fix)


class Folder:
    """Remembers listings and hashes by their `stat`, so that an unchanged file costs one system call."""

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self._listings: dict[str, tuple[_Signature, dict[str, list[str]]]] = {}
        self._notes: dict[str, tuple[object, dict[NotePath, list[str]]]] = {}
        self._hashes: dict[str, tuple[_Signature, str]] = {}

    def exists(self) -> bool:
        """An empty folder is a missing vault too: that is how a disk looks when it is not mounted."""
        try:
            return not self._listing(str(self.root)).keys().isdisjoint([*paths.FOLDERS, "projects"])
        except Unreadable:
            return False

    def projects(self) -> list[str]:
        return [name for name in self.names("projects") if paths.locate(paths.registry_path(name).path)]

    def names(self, folder: str) -> dict[str, list[str]]:
        """A folder's entries by folded name. Several files can share one where letter case counts."""
        places = [str(self.root)]
        for part in folder.split("/"):
            places = [entry for place in places for entry in self._listing(place).get(part, ())]
        if len(places) == 1:
            return self._listing(places[0])
        merged: dict[str, list[str]] = {}
        for place in places:
            for name, entries in self._listing(place).items():
                merged.setdefault(name, []).extend(entries)
        return merged

    def notes_in(self, folder: str) -> dict[NotePath, list[str]]:
        listing = self.names(folder)
        known = self._notes.get(folder)
        if known is None or known[0] is not listing:
            located = ((paths.locate(f"{folder}/{name}"), files) for name, files in listing.items())
            known = self._notes[folder] = listing, {where: files for where, files in located if where}
        return known[1]

    def files(self, where: NotePath) -> list[str]:
        """The note's file, then any that only differ from it in letter case or spaces."""
        return self.names(where.folder).get(f"{where.kind}.md", [])

    def hash(self, file: str) -> str:
        try:
            status = os.stat(file)  # noqa: PTH116 (a Path would double the cost of every read)
        except OSError:
            return self.read(file).hash
        signature = _signature(status)
        known = self._hashes.get(file)
        if known and known[0] == signature:
            return known[1]
        settled = _is_settled(status)
        digest = self.read(file).hash
        if settled:
            self._hashes[file] = signature, digest
        return digest

    def read(self, file: str | Path) -> Version:
        path = Path(file)
        try:
            self._check_inside(path)
            if not stat.S_ISREG(path.stat().st_mode):
                raise Unreadable("it is not a regular file", "Rename it, or put a note in its place.")
            with path.open("rb") as stream:
                return Version.of(_decode(stream.read(limits.TEXT_BYTES + 1)))
        except (FileNotFoundError, NotADirectoryError):
            if path.is_symlink():
                raise Unreadable("it is a link to nothing", "Mend the link, or delete it.") from None
            return ABSENT
        except OSError as error:
            raise Unreadable(str(error.strerror).lower(), "Let Palace's account read it.") from error

    def file(self, where: NotePath) -> Path:
        """Where the note is, or would be written: in the folders that exist, however they are spelt."""
        if found := self.files(where):
            return Path(found[0])
        place = str(self.root)
        for part in where.folder.split("/"):
            place = self._listing(place).get(part, [str(Path(place, part))])[0]
        return Path(place, f"{where.kind}.md")

    def write(self, where: NotePath, text: str | None, expected: str) -> None:
        """Replace the file if its hash is `expected`. What it held waits in `displaced`, for the caller."""
        file = self.file(where)
        self._check_inside(file)
        if text is None:
            with suppress(FileNotFoundError):
                file.rename(swapping.new_spare(file))
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            self._put(swapping.write_spare(file, text), file, expected)
        swapping.flush(file.parent)

    def displaced(self, folder: str) -> dict[NotePath, list[Path]]:
        """Files set aside by `write`, here or in a process that died, which nobody has accounted for yet."""
        listing = self.names(folder)
        found: dict[NotePath, list[Path]] = {}
        for name, original in swapping.spares_among(listing).items():
            if where := paths.locate(f"{folder}/{original}"):
                found.setdefault(where, []).extend(map(Path, listing[name]))
        return found

    def _put(self, spare: Path, file: Path, expected: str) -> None:
        # An editor may have created, deleted or saved the file since it was read. Its version stays.
        with suppress(FileExistsError, FileNotFoundError):
            if expected == ABSENT.hash:
                file.hardlink_to(spare)
                return
            swapping.swap(spare, file)
            with suppress(Unreadable):
                if self.read(spare).hash == expected:
                    return
            swapping.swap(spare, file)

    def _check_inside(self, path: Path) -> None:
        if not Path(os.path.realpath(path)).is_relative_to(self.root):
            raise Unreadable("it is a link that leads out of the vault", "Move the note into the vault.")

    def _listing(self, place: str) -> dict[str, list[str]]:
        try:
            status = os.stat(place)  # noqa: PTH116
            known = self._listings.get(place)
            if known and known[0] == _signature(status):
                return known[1]
            settled = _is_settled(status)
            names = os.listdir(place)  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            raise Unreadable("its folder cannot be listed", "Let Palace's account read it.") from error
        listing: dict[str, list[str]] = {}
        # In reverse order, the lower-case spelling comes first.
        for name in sorted(names, reverse=True):
            listing.setdefault(paths.fold(name), []).append(f"{place}{os.sep}{name}")
        if settled:
            self._listings[place] = _signature(status), listing
        return listing


def _decode(data: bytes) -> str:
    if len(data) > limits.TEXT_BYTES:
        raise Unreadable("it is over the limit of 1 MB a note", "Split it into several notes.")
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return data.decode()
    raise Unreadable("it is not UTF-8 text, or holds a NUL", "Save it as plain UTF-8.")


def _signature(status: os.stat_result) -> _Signature:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _is_settled(status: os.stat_result) -> bool:
    """A second save within one tick of the file system's clock would leave the signature as it is."""
    changed = max(status.st_mtime_ns, status.st_ctime_ns)
    tick = _SECOND // 20 if changed % _SECOND else 2 * _SECOND
    return time.time_ns() - changed > tick

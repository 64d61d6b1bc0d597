"""The backup file: a ZIP whose closing comment names its format and gives the SHA-256 of all before it."""

import hashlib
import os
import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from governance import files
from governance.errors import PalaceError

FORMAT = 1
DATABASE = "palace.sqlite3"
VAULT = "vault/"

_SEAL = re.compile(rb"palace-backup (\d+) sha256 ([0-9a-f]{64})\Z")
_DIGEST_LENGTH = 64
_BLOCK = 2**20


class BadBackup(PalaceError):
    code = "bad_backup"


@contextmanager
def writing(file: Path) -> Iterator[zipfile.ZipFile]:
    with files.replacing(file, mode=0o600) as stream:
        with zipfile.ZipFile(
            stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as zip:
            zip.comment = b"palace-backup %d sha256 " % FORMAT + b"0" * _DIGEST_LENGTH
            yield zip
        digest = _digest(stream)
        stream.seek(-_DIGEST_LENGTH, os.SEEK_END)
        stream.write(digest)


@contextmanager
def reading(file: Path) -> Iterator[zipfile.ZipFile]:
    """Opens a backup only if every byte is as it was written."""
    with file.open("rb") as stream:
        seal = _seal(stream)
        if seal is None:
            raise BadBackup(f"{file} is not a Palace backup, or its end is missing. Nothing was changed.")
        if seal[2] != _digest(stream):
            raise BadBackup(f"{file} is damaged: its checksum does not match. Nothing was changed.")
        if int(seal[1]) > FORMAT:
            raise BadBackup(f"{file} was written by a newer version of Palace. Upgrade Palace to open it.")
        with zipfile.ZipFile(stream) as zip:
            yield zip


def is_backup(file: Path) -> bool:
    with file.open("rb") as stream:
        return _seal(stream) is not None


def add_vault(zip: zipfile.ZipFile, vault: Path, *, but: list[Path]) -> list[str]:
    """Adds all that the folder holds. Returns what could not be, each with its cause."""
    skipped: list[str] = []
    for path in _walk(vault, but, skipped):
        name = path.relative_to(vault).as_posix()
        if path.is_symlink() or not (path.is_file() or path.is_dir()):
            skipped.append(f"{name}: it is a link or a special file")
        elif name.encode(errors="replace").decode() != name:
            skipped.append(f"{name!a}: its name is not UTF-8")
        else:
            try:
                zip.write(path, VAULT + name)
            except (FileNotFoundError, PermissionError) as error:
                skipped.append(f"{name}: {str(error.strerror).lower()}")
    return skipped


def unpack_vault(zip: zipfile.ZipFile, vault: Path) -> list[str]:
    """Overwrites nothing. Returns the names under which the folder already had another file."""
    kept = []
    for member in (member for member in zip.infolist() if member.filename.startswith(VAULT)):
        name = member.filename.removeprefix(VAULT)
        path = vault / name
        if not path.resolve().is_relative_to(vault):
            kept.append(name)
        elif member.is_dir():
            path.mkdir(parents=True, exist_ok=True)
        elif not path.exists():
            mode = 0o600 | (member.external_attr >> 16) & 0o777
            with zip.open(member) as source, files.replacing(path, mode=mode) as target:
                shutil.copyfileobj(source, target)
        elif not _holds(path, zip, member):
            kept.append(name)
    return kept


def _walk(folder: Path, but: list[Path], skipped: list[str]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        skipped.append(f"{error.filename!a}: {str(error.strerror).lower()}")

    for parent, folders, names in os.walk(folder, onerror=note):
        folders[:] = sorted(name for name in folders if Path(parent, name) not in but)
        yield from (Path(parent, name) for name in [*folders, *sorted(names)])


def _holds(path: Path, zip: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as ours, zip.open(member) as theirs:
        while (block := ours.read(_BLOCK)) == theirs.read(_BLOCK):
            if not block:
                return True
    return False


def _seal(stream: BinaryIO) -> re.Match[bytes] | None:
    stream.seek(max(stream.seek(0, os.SEEK_END) - 2 * _DIGEST_LENGTH, 0))
    return _SEAL.search(stream.read())


def _digest(stream: BinaryIO) -> bytes:
    length = stream.seek(0, os.SEEK_END) - _DIGEST_LENGTH
    stream.seek(0)
    digest = hashlib.sha256()
    for start in range(0, length, _BLOCK):
        digest.update(stream.read(min(_BLOCK, length - start)))
    return digest.hexdigest().encode()

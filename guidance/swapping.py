"""Putting a new file in an old one's place, with the old one kept as a spare beside it."""

import ctypes
import errno
import os
import shutil
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_SPARE = "palace-spare"


def new_spare(file: Path) -> Path:
    return file.with_name(f".{file.name}.{uuid.uuid4().hex[:12]}.{_SPARE}")


def spares_among(names: Iterable[str]) -> dict[str, str]:
    """Each spare's name, with the name of the file that it stood in for."""
    return {name: name[1:].rsplit(".", 2)[0] for name in names if name.endswith(_SPARE)}


def write_spare(file: Path, text: str) -> Path:
    """A spare is always whole. Writers take turns, so what a dead one left half written can go."""
    partial = file.with_name(".palace-partial")
    partial.unlink(missing_ok=True)
    with partial.open("xb") as stream:
        stream.write(text.encode())
        stream.flush()
        os.fsync(stream.fileno())
    with suppress(FileNotFoundError):
        shutil.copymode(file, partial)
    return partial.rename(new_spare(file))


def swap(spare: Path, file: Path) -> None:
    """Exchange the two, so that the file's name always holds a whole text."""
    if not _swap_in_one_step(spare, file):
        swap_by_link(spare, file)


def swap_by_link(spare: Path, file: Path) -> None:
    kept = new_spare(file)
    kept.hardlink_to(file)
    spare.replace(file)
    kept.replace(spare)


def flush(folder: Path) -> None:
    """Were a rename lost to a power cut, the old file would come back and pass for a person's edit."""
    if os.name != "posix":
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:
            raise
    finally:
        os.close(descriptor)


def _swap_in_one_step(spare: Path, file: Path) -> bool:
    """Linux and macOS can, on most file systems."""
    if os.name != "posix":
        return False
    libc, current_folder, exchange = ctypes.CDLL(None), -100, 2
    if hasattr(libc, "renameat2"):
        return not libc.renameat2(current_folder, bytes(spare), current_folder, bytes(file), exchange)
    return hasattr(libc, "renamex_np") and not libc.renamex_np(bytes(spare), bytes(file), exchange)

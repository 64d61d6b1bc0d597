"""All that is wrong with the vault, each with its mending, for `palace doctor` and the admin."""

import os
from collections.abc import Iterator
from dataclasses import replace

from governance.actors import Actor
from governance.invisible import find_hiding
from governance.secret_scan import find_secret
from guidance import binding, paths, vault
from guidance.files import Folder
from guidance.library import Library
from guidance.paths import NotePath
from guidance.problems import Problem
from guidance.shelves import Entry

_NO_REGISTRY = Problem(
    paths.registry_path().path,
    "there is no registry, so no action has any notes",
    "Create it with a ```yaml block that lists the `actions:`, or revert its deletion in the admin.",
)
_READ_ONLY = Problem(
    "vault",
    "it is read-only, so approved edits are served but do not reach their files",
    "Let Palace's account write to it.",
)


def problems(actor: Actor) -> list[Problem]:
    """On a team's second host the list holds `binding.ANOTHER_HOST`, which is no fault."""
    bound = binding.current()
    found = [bound.problem] if bound.problem else []
    found += vault.sync_all(actor)
    if bound.folder and not os.access(bound.folder.root, os.W_OK):
        found.append(_READ_ONLY)
    for project in ["", *vault.projects(actor)]:
        found += _in_notes(Library(replace(actor, project=project)))
        found += _misplaced(bound.folder, project) if bound.folder else []
    return list(dict.fromkeys(found))


def _in_notes(library: Library) -> list[Problem]:
    registry = library.registry()
    if not library.project and not library.get([paths.registry_path()]):
        library.report([_NO_REGISTRY])
    for action in registry.actions.values():
        library.bundle(action)
    library.report_shared_aliases(registry)
    for entry in library.shelf(library.project).entries.values():
        library.report([*entry.content.problems, *entry.rooms[1], *_in_text(entry)])
    return library.problems


def _in_text(entry: Entry) -> Iterator[Problem]:
    """What Palace would refuse from an agent or in the admin, but a person saved in the file."""
    if secret := find_secret(entry.text):
        fix = "Revoke it, then purge it from the note's history in the admin."
        yield Problem(entry.where.path, f"it seems to hold {secret[0]}", fix, _line(entry, secret[1]))
    if (position := find_hiding(entry.text)) is not None:
        problem = f"it has the invisible character U+{ord(entry.text[position]):04X}, which can hide text"
        yield Problem(entry.where.path, problem, "Remove it.", _line(entry, position))


def _line(entry: Entry, position: int) -> int:
    return entry.text.count("\n", 0, position) + 1


def _misplaced(folder: Folder, project: str) -> Iterator[Problem]:
    """Markdown under a layer's folder that is too high or too deep to be a note."""
    for layer in paths.LAYERS:
        right = NotePath(layer, "", project).folder
        for file in sorted((folder.root / right.removesuffix("/global")).rglob("[!.]*.md")):
            path = file.relative_to(folder.root).as_posix()
            if not paths.locate(path) and paths.fold(file.stem) not in paths.NOT_NOTES:
                fix = f"Move it to {right}/, under a name of letters, digits and dashes."
                yield Problem(path.encode(errors="replace").decode(), "it is not read as a note", fix)

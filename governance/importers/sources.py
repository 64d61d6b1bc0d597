"""The files that a path on the command line stands for."""

import os
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from governance import limits, working_tree
from governance.repository import find_repository

CLIENT_FOLDERS = (".agents", ".claude", ".codex", ".cursor", ".gemini", ".github")
MARKDOWN = (".md", ".markdown", ".mdx")
_DOCUMENTS = (*MARKDOWN, ".mdc", ".cursorrules", ".rst", ".adoc", ".asciidoc")


@dataclass(frozen=True)
class Tree:
    """A repository or, outside git, a folder. Its files are named by their paths from its root."""

    root: Path
    name: str
    """The same in every clone."""
    is_repository: bool

    def read(self, path: PurePosixPath) -> str:
        return working_tree.read_text(self.root, self.root / path, limits.TEXT_BYTES)

    def target(self, path: PurePosixPath) -> PurePosixPath:
        """Where the path leads, through any links."""
        return PurePosixPath(working_tree.inside(self.root, self.root / path).relative_to(self.root))


@dataclass(frozen=True)
class Found:
    path: PurePosixPath
    start: PurePosixPath
    """The path that was asked for: this file, or a folder above it."""


def find(given: Path) -> tuple[Tree, list[Found]]:
    """Raises OSError if there is nothing at the path."""
    given.lstat()
    is_folder = given.is_dir()
    folder = Path(os.path.realpath(given if is_folder else given.parent))
    tree = _tree_around(folder)
    start = PurePosixPath((folder if is_folder else folder / given.name).relative_to(tree.root))
    if not is_folder:
        return tree, [Found(start, start)]
    documents = (file for file in working_tree.files(folder) if file.name.lower().endswith(_DOCUMENTS))
    # A file that git still lists may have been deleted, or left out of a sparse checkout.
    paths = (file.relative_to(folder) for file in documents if os.path.lexists(file))
    ours = (path for path in paths if working_tree.FOREIGN_FOLDERS.isdisjoint(path.parts))
    return tree, [Found(start / path.as_posix(), start) for path in ours]


def _tree_around(folder: Path) -> Tree:
    if (repository := find_repository(folder)) and folder.is_relative_to(repository.root):
        return Tree(repository.root, repository.remote or repository.folder, is_repository=True)
    # A client's folder says what its files are, so it belongs to their paths.
    root = next(
        (path.parent for path in (folder, *folder.parents[:2]) if path.name in CLIENT_FOLDERS), folder
    )
    return Tree(root, root.as_posix(), is_repository=False)

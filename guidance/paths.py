"""Where a note lives in the vault, and which names are allowed."""

import re
import unicodedata
from typing import Literal, NamedTuple

from governance import limits, screening
from governance.errors import Invalid

Layer = Literal["instruction", "suggestion", "workflow"]
NoteType = Layer | Literal["registry"]

LAYERS: tuple[Layer, ...] = ("instruction", "suggestion", "workflow")
FOLDERS: dict[str, NoteType] = {
    "instructions": "instruction",
    "suggestions": "suggestion",
    "workflows": "workflow",
    "actions": "registry",
}
NOT_NOTES = ("readme", "_index")

_FOLDER_OF = {note_type: folder for folder, note_type in FOLDERS.items()}
_NOT_IN_NAMES = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff/\\:*?\"<>|]|^\.|\.$")
_NAME_BYTES = 200
_SLUG = re.compile(rf"\w[\w.-]{{0,{limits.SLUG_CHARS - 1}}}")
_LAYOUT = (
    "a note's path is <layer>/global/<kind>.md or projects/<slug>/<layer>/<kind>.md, "
    "where <layer> is instructions, suggestions or workflows"
)


class NotePath(NamedTuple):
    type: NoteType
    kind: str
    project: str = ""

    @property
    def scope(self) -> str:
        return "project" if self.project else "global"

    @property
    def folder(self) -> str:
        folder = _FOLDER_OF[self.type]
        if self.project:
            return f"projects/{self.project}/{folder}"
        return folder if self.type == "registry" else f"{folder}/global"

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.kind}.md"


def layer_named(name: str) -> Layer:
    for layer in LAYERS:
        if fold(name) in (layer, f"{layer}s"):
            return layer
    raise Invalid("type", f"must be one of: {', '.join(LAYERS)}.")


def registry_path(project: str = "") -> NotePath:
    return NotePath("registry", "registry", project)


def fold(name: str) -> str:
    """`Code Review` and `code-review` are one name, as are the two ways to store an accent."""
    return "-".join(unicodedata.normalize("NFC", name.lower()).split())


def is_name(name: str) -> bool:
    return (
        0 < len(name) <= limits.SLUG_CHARS
        and name not in NOT_NOTES
        and not _NOT_IN_NAMES.search(name)
        and len(name.encode()) <= _NAME_BYTES
    )


def clean_name(name: str, field: str = "kind") -> str:
    folded = fold(screening.text(field, name)).removesuffix(".md")
    if not is_name(folded):
        raise Invalid(
            field,
            f"use a plain name such as 'pr-review': no folders, at most {limits.SLUG_CHARS} characters, "
            "and neither README nor _index",
        )
    return folded


def name_from(words: str) -> str:
    """A valid name for any file name or title."""
    name = "-".join(re.findall(r"\w+", fold(words))).encode()[: limits.SLUG_CHARS].decode(errors="ignore")
    return name if is_name(name) else f"{name}-note".lstrip("-")


def locate(path: str) -> NotePath | None:
    """The note that a vault-relative path stands for, if any."""
    match [fold(part) for part in path.replace("\\", "/").removeprefix("./").split("/")]:
        case ["actions", name]:
            folder, project = "actions", ""
        case [folder, "global", name] if folder != "actions":
            project = ""
        case ["projects", project, folder, name] if _SLUG.fullmatch(project):
            pass
        case _:
            return None
    kind = name.removesuffix(".md")
    if folder not in FOLDERS or kind == name or not is_name(kind):
        return None
    if folder == "actions" and kind != "registry":
        return None
    return NotePath(FOLDERS[folder], kind, project)


def parse(path: str) -> NotePath:
    where = locate(path)
    if where is None:
        raise Invalid("path", _LAYOUT)
    return where

"""Reads one rule file of a coding agent: where it applies, and what it says."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import PurePosixPath

from governance import front_matter
from governance.importers.sources import CLIENT_FOLDERS
from guidance.importers import block, globs

_PLAIN_NAMES = ("agents.md", "claude.md", "gemini.md", "copilot-instructions.md", ".cursorrules")
_INCLUDE_OR_FENCE = re.compile(
    r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)|^(?:[-*] )?@([^\s@]+\.mdc?)[ \t]*(?:\n|\Z)",
    re.MULTILINE | re.DOTALL,
)


class Format(Enum):
    PLAIN = auto()
    CURSOR = auto()
    COPILOT = auto()
    CLAUDE = auto()
    SKILL = auto()


@dataclass(frozen=True)
class Rule:
    name: str
    body: str
    description: str = ""
    paths: list[str] = field(default_factory=list)
    """Globs from the repository's root. Without any, the rule holds for every file."""
    on_request: bool = False
    """Its own client applies it only when it is asked for, so it is a workflow and does not bind."""
    includes: list[str] = field(default_factory=list)
    """The files that its `@path` lines bring in."""


def format_of(path: PurePosixPath) -> Format | None:
    name, folders = path.name.lower(), f"/{path.parent}/".lower()
    if name == "skill.md":
        return Format.SKILL
    if name in _PLAIN_NAMES:
        return Format.PLAIN
    if name.endswith(".instructions.md"):
        return Format.COPILOT
    if not name.endswith((".md", ".mdc")) or name == "readme.md":
        return None
    if name.endswith(".mdc") or "/.cursor/rules/" in folders:
        return Format.CURSOR
    return Format.CLAUDE if "/.claude/rules/" in folders else None


def read(text: str, path: PurePosixPath, form: Format) -> Rule:
    """`path` is from the repository's root."""
    document = front_matter.read(text)
    body, includes = _without_includes(block.without(document.body))
    description = " ".join(document.text("description").split())
    if form is Format.SKILL:
        name = document.text("name") or path.parent.name
        return Rule(name, body, description, on_request=True, includes=includes)
    always = document.text("alwaysapply").lower() in ("true", "yes", "on")
    written = [] if always else document.texts("globs") + document.texts("applyto") + document.texts("paths")
    on_request = form in (Format.CURSOR, Format.COPILOT) and not always and not globs.are_given(written)
    folder = _folder_of(path)
    stem = path.parent.name if path.name.lower() == "rule.md" else path.stem.removesuffix(".instructions")
    paths = [] if on_request else globs.from_root(written, folder)
    return Rule("-".join([*folder.parts, stem]), body, description, paths, on_request, includes)


def _folder_of(path: PurePosixPath) -> PurePosixPath:
    """`web/AGENTS.md` and `web/.cursor/rules/x.mdc` both speak for `web`."""
    for depth, part in enumerate(path.parent.parts):
        if part.lower() in CLIENT_FOLDERS:
            return PurePosixPath(*path.parts[:depth])
    return path.parent if path.name.lower() in _PLAIN_NAMES else PurePosixPath()


def _without_includes(body: str) -> tuple[str, list[str]]:
    includes = [found[2] for found in _INCLUDE_OR_FENCE.finditer(body) if found[2]]
    rest = _INCLUDE_OR_FENCE.sub(lambda found: "" if found[2] else found[0], body)
    return rest.strip("\n").rstrip(), includes

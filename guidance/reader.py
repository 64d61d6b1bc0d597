"""A note's text, read into what agents are served."""

import re
from dataclasses import dataclass

from governance import front_matter, limits
from governance.yaml_text import YamlError
from guidance import markdown
from guidance.paths import NotePath
from guidance.problems import Problem

BOM = "\ufeff"
YAML_FIX = "Correct that line; a value that holds ': ' or starts with * needs quotes."

_OPENING_TITLE = re.compile(r"# +(\S.*)")
_COMMA_OUTSIDE_BRACES = re.compile(r"(?:\{[^{}]*\}|[^,])+")


@dataclass(frozen=True)
class Content:
    title: str
    description: str
    tags: tuple[str, ...]
    paths: tuple[str, ...]
    body: str
    problems: tuple[Problem, ...]


def split(text: str) -> tuple[str, str]:
    """What precedes the markdown (a byte order mark, front matter), and the markdown."""
    head = front_matter.read(text).head or BOM * text.startswith(BOM)
    return head, text[len(head) :]


def read(where: NotePath, text: str) -> Content:
    """Never raises: whatever is wrong with the front matter, the body is served."""
    document = front_matter.read(markdown.with_line_ends(text).removeprefix(BOM))
    body = markdown.trimmed(document.body)
    opening = _OPENING_TITLE.match(body)
    title = document.text("title") or (opening[1].strip() if opening else where.kind)
    return Content(
        title=title[: limits.TITLE_CHARS],
        description=document.text("description"),
        tags=tuple(tag[: limits.TAG_CHARS] for tag in entries(document, "tags")[: limits.TAGS]),
        paths=entries(document, "paths"),
        body=body,
        problems=_problems(where, document.error),
    )


def entries(document: front_matter.Document, key: str) -> tuple[str, ...]:
    """A list, or one line with commas between its entries."""
    line = document.text(key)
    found = _COMMA_OUTSIDE_BRACES.findall(line) if line else document.texts(key)
    return tuple(filter(None, (entry.strip(" \"'") for entry in found)))


def _problems(where: NotePath, error: YamlError | None) -> tuple[Problem, ...]:
    if error is None:
        return ()
    problem = f"the front matter is not valid YAML ({error.problem}); the body is served"
    return (Problem(where.path, problem, YAML_FIX, error.line),)

"""The block structure of a note, as CommonMark reads it."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from governance.line_ends import plain_line_ends

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# str.splitlines also breaks at form feeds and U+2028, which markdown does not.
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Heading(NamedTuple):
    level: int
    title: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{'#' * self.level} {self.title}"


def lines(text: str) -> list[str]:
    """The lines with their ends, numbered as `Heading.start` and `Heading.end` number them."""
    return _LINE.findall(text)


def line_end(text: str) -> str:
    first = re.search(r"\r\n|\r|\n", text)
    return first[0] if first else "\n"


def with_line_ends(text: str, newline: str = "\n") -> str:
    return plain_line_ends(text).replace("\n", newline)


def trimmed(text: str) -> str:
    """With plain line ends and no blank lines around it. The first line keeps its indentation."""
    text = with_line_ends(text).rstrip()
    return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]


# Checking, previewing and applying one edit all ask about the same few texts.
@lru_cache(maxsize=8)
def headings(text: str) -> tuple[Heading, ...]:
    """The document's own headings: not those in code, quotes or list items."""
    return tuple(
        Heading(int(token.tag[1]), " ".join(inline.content.split()), *token.map)
        for token, inline in pairwise(_parser().parse(text))
        if token.type == "heading_open" and token.level == 0 and token.map
    )


def first_yaml_fence(text: str) -> tuple[str, int] | None:
    """The fence's content, and the number of its first line."""
    for token in _parser().parse(text):
        if token.type == "fence" and token.map and token.info.lower().split()[:1] in (["yaml"], ["yml"]):
            return token.content, token.map[0] + 2
    return None


@cache
def _parser() -> "MarkdownIt":
    from governance import commonmark

    # Only blocks matter here, and inline parsing is most of the cost.
    return commonmark.parser().disable(["inline", "text_join"])

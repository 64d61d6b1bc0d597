"""The markdown parser that every reader starts from."""

from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph

_LEVELS_OF_A_LIST = 2


def parser(**options: Any) -> MarkdownIt:
    made = MarkdownIt("commonmark", options)
    made.block.ruler.before("blockquote", "too_deep", _too_deep)
    return made


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """At its nesting limit markdown-it skips the rest of the text, so go no deeper and read a paragraph."""
    at_limit = state.level + _LEVELS_OF_A_LIST >= state.md.options["maxNesting"]
    return at_limit and paragraph(state, start, end, silent)

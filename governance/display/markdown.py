"""Markdown for a reviewer, who must see all that an agent will read.

HTML, links, images, link definitions and entities are left as they were written. Whatever else
rendering would drop, such as a table's surplus cells, makes its block appear as plain text.
"""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from markdown_it.token import Token

from governance import commonmark
from governance.display.code import highlighted
from governance.display.text import plain, style_marks
from governance.invisible import reveal

MOST_RENDERED_CHARS = 60_000
MOST_RENDERED_LINES = 3_000
_MOST_CELLS = 30_000
# A page's own headings come first.
_HEADING_SHIFT = 2
_TAG = re.compile(r"<[^>]*>")
_FRONT_MATTER = re.compile(r"---\n(?:.+\n)+?---\n")
_LINK_TARGET = re.compile(r"(?<=\])\([^\s()]+\)")
_MARKUP = re.compile(r"[\s#*_`~>|:+=-]+")


def render(text: str) -> SafeString:
    if _is_too_large(text):
        return plain(text)
    source = reveal(text).replace("\r\n", "\n")
    front_matter = match[0] if (match := _FRONT_MATTER.match(source)) else ""
    source = source.removeprefix(front_matter)
    lines = source.split("\n")
    blocks = (_render_block(tokens, "\n".join(lines[span])) for tokens, span in _blocks(source))
    head = plain(front_matter) if front_matter else ""
    return format_html('<div class="prose">{}{}</div>', head, style_marks("".join(blocks)))


def _is_too_large(text: str) -> bool:
    if len(text) > MOST_RENDERED_CHARS:
        return True
    lines = text.splitlines()
    # A table's short rows are filled out, so a small text can ask for a vast number of cells.
    cells = len(lines) * max((line.count("|") for line in lines), default=0)
    return len(lines) > MOST_RENDERED_LINES or cells > _MOST_CELLS


def _blocks(source: str) -> Iterator[tuple[list[Token], slice]]:
    """Each top-level block and its lines. Together they cover every line."""
    tokens = _parser.parse(source)
    starts = [(at, token.map[0]) for at, token in enumerate(tokens) if token.level == 0 and token.map]
    for (first, first_line), (end, end_line) in pairwise([(0, 0), *starts[1:], (None, None)]):
        yield tokens[first:end], slice(first_line, end_line)


def _render_block(tokens: list[Token], source: str) -> str:
    for token in tokens:
        token.attrs.pop("style", None)
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + _HEADING_SHIFT, 6)}"
    rendered: str = _parser.renderer.render(tokens, _parser.options, {})
    shown = html.unescape(_TAG.sub("", rendered))
    return rendered if _MARKUP.sub("", shown) == _MARKUP.sub("", source) else plain(source)


def _fence(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    info = tokens[at].info.strip()
    label = format_html('<div class="fence-info">{}</div>', info) if info else ""
    return label + highlighted(tokens[at].content, info.partition(" ")[0])


def _list_item(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    """A browser would number the items itself."""
    item = tokens[at]
    return (
        format_html('<li><span class="number">{}{}</span>', item.info, item.markup) if item.info else "<li>"
    )


def _text(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    return _LINK_TARGET.sub(r'<span class="quiet">\g<0></span>', escape(tokens[at].content))


def _escaped(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    """Keeps the backslash, which matters in a path or a pattern."""
    return escape(tokens[at].markup)


_parser = commonmark.parser(html=False).enable("table")
_parser.disable(["link", "image", "autolink", "reference", "entity", "text_join"])
_parser.add_render_rule("fence", _fence)
_parser.add_render_rule("list_item_open", _list_item)
_parser.add_render_rule("text", _text)
_parser.add_render_rule("text_special", _escaped)

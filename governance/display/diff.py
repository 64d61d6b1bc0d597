"""Escaped, word-level differences between two texts."""

import re

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from governance.display.matching import Stretch, joined, line_up
from governance.display.text import marked
from governance.invisible import reveal

# Past this, changed lines are marked from their first changed word to their last.
MOST_CHARS_BY_WORD = 100_000
CONTEXT_LINES = 3
_CLOSE = 0.65
_GLIMPSE_CHARS = 40
# Chinese and Japanese put no space between words, so each of their characters stands alone.
_WORD = re.compile(r"⟦U\+\w+⟧|[^\W\u3040-\u9fff]+|[ \t]+|.", re.DOTALL)


def inline(before: str, after: str) -> SafeString:
    """One text, with removals and additions marked, and long unchanged stretches folded."""
    stretches = _stretches(before, after)
    parts = [
        _context(stretch.after, first=at == 0, last=at == len(stretches) - 1)
        if stretch.same
        else _wrapped("del", stretch.before) + _wrapped("ins", stretch.after)
        for at, stretch in enumerate(stretches)
    ]
    return format_html('<div class="diff">{}</div>', mark_safe("".join(parts)))


def sides(before: str, after: str) -> tuple[SafeString, SafeString]:
    """Each text whole, with the words marked that the other lacks."""
    stretches = _stretches(before, after)
    old = (marked(each.before) if each.same else _wrapped("del", each.before) for each in stretches)
    new = (marked(each.after) if each.same else _wrapped("ins", each.after) for each in stretches)
    return mark_safe("".join(old)), mark_safe("".join(new))


def brief(before: str, after: str) -> SafeString:
    """The first text whole, marked. If the second is worded much the same, also how it begins each change."""
    stretches = _stretches(before, after)
    shared = sum(len(each.before) for each in stretches if each.same)
    is_close = shared >= _CLOSE * min(len(before), len(after))
    parts = (
        marked(each.before)
        if each.same
        else _wrapped("del", each.before) + (_wrapped("ins", _glimpse(each.after)) if is_close else "")
        for each in stretches
    )
    return mark_safe("".join(parts))


def _stretches(before: str, after: str) -> list[Stretch]:
    old, new = (reveal(text).replace("\r\n", "\n").splitlines(keepends=True) for text in (before, after))
    stretches = []
    budget = MOST_CHARS_BY_WORD
    for lines in line_up(old, new):
        if lines.same or not all(lines):
            stretches.append(lines)
        else:
            budget -= len(lines.before) + len(lines.after)
            stretches += line_up(
                _WORD.findall(lines.before), _WORD.findall(lines.after), ends_only=budget < 0
            )
    return joined(stretches)


def _glimpse(text: str) -> str:
    return text if len(text) <= _GLIMPSE_CHARS else text[:_GLIMPSE_CHARS].rsplit(" ", 1)[0] + "…"


def _wrapped(tag: str, text: str) -> str:
    return f"<{tag}>{marked(text)}</{tag}>" if text else ""


def _context(text: str, *, first: bool, last: bool) -> str:
    lines = text.splitlines(keepends=True)
    start, end = 0 if first else CONTEXT_LINES + 1, len(lines) - (0 if last else CONTEXT_LINES + 1)
    if end - start <= CONTEXT_LINES:
        return marked(text)
    above, folded, below = (marked("".join(part)) for part in (lines[:start], lines[start:end], lines[end:]))
    return f"{above}<details><summary>{end - start:,} unchanged lines</summary>{folded}</details>{below}"

"""Narrows a passage to the paragraph that answers a query."""

import re
from collections.abc import Callable

from governance.search import words
from governance.search.text import Span

_PARAGRAPH = re.compile(r"\S.*?(?=\n\s*\n|\Z)", re.DOTALL)


def focus_on(query: str) -> Callable[[str, Span], Span]:
    """Starts a span at the paragraph with most of the query's words, if it has at least half of them."""
    # A stem is how its words begin, except that "policy" has the stem "polici".
    stems = {term.removeprefix(words.EXACT).removesuffix("i") for term in words.terms(query)}

    def shared(paragraph: re.Match[str]) -> int:
        folded = paragraph[0].casefold()
        return sum(stem in folded for stem in stems)

    def focus(body: str, span: Span) -> Span:
        paragraphs = list(_PARAGRAPH.finditer(body, *span))
        if len(paragraphs) < 2:
            return span
        best = max(paragraphs, key=shared)
        line_start = max(body.rfind("\n", span[0], best.start()) + 1, span[0])
        return (line_start, span[1]) if 2 * shared(best) >= len(stems) else span

    return focus

"""What search indexes, and how a long text is cut into passages."""

import hashlib
from dataclasses import dataclass

Span = tuple[int, int]

# About as much as a small embedding model reads well, and a fair excerpt.
PASSAGE_CHARS = 900
# Where a passage may end, best first.
_BREAKS = ("\n#", "\n\n", "\n", ". ", "。", " ")


@dataclass(frozen=True)
class Text:
    title: str
    body: str

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.title}\0{self.body}".encode()).hexdigest()

    def passage(self, span: Span) -> str:
        """One part of the body, led by the title unless the title only repeats its opening."""
        part = self.body[slice(*span)]
        return part if part.startswith(self.title.removesuffix("…")) else f"{self.title}\n{part}"


def split(body: str) -> list[Span]:
    """Spans that cover the body, end to end. There is always at least one."""
    spans = []
    start = 0
    while len(body) - start > PASSAGE_CHARS:
        end = _break_after(body, start)
        spans.append((start, end))
        start = end
    return [*spans, (start, len(body))]


def _break_after(body: str, start: int) -> int:
    for mark in _BREAKS:
        found = body.rfind(mark, start + PASSAGE_CHARS // 3, start + PASSAGE_CHARS)
        if found >= 0:
            return found + len(mark.removesuffix("#"))
    return start + PASSAGE_CHARS

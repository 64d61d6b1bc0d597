"""Finding the lines of a note that an edit touches: a heading's section, or an imported file's part."""

import re
from functools import cached_property
from typing import NamedTuple

from governance.errors import Invalid
from guidance import markdown
from guidance.markdown import Heading

PART_MARK = re.compile(r"^<!-- (?:from|end of) \S.* -->[ \t]*\r?$", re.MULTILINE)
_HEADINGS_LISTED = 40


class Span(NamedTuple):
    """Lines `start` to `end`, without the blank lines that follow them."""

    start: int
    end: int


def part_marks(source: str) -> tuple[str, str]:
    return f"<!-- from {source} -->", f"<!-- end of {source} -->"


def names(heading: Heading, section: str) -> bool:
    """Letter case and emphasis do not count. `## Tests` also gives the level."""
    marks, _, rest = section.strip().partition(" ")
    if marks == "#" * heading.level and _plain(rest) == _plain(heading.title):
        return True
    return _plain(section) == _plain(heading.title)


def _plain(title: str) -> str:
    return " ".join(re.sub(r"[*_`]", "", title).casefold().split())


class Outline:
    def __init__(self, body: str) -> None:
        self.lines = markdown.lines(body)
        self._body = body

    @cached_property
    def headings(self) -> tuple[Heading, ...]:
        return markdown.headings(self._body)

    def text(self, span: Span) -> str:
        return markdown.trimmed("".join(self.lines[span.start : span.end]))

    def has(self, section: str) -> bool:
        return any(names(heading, section) for heading in self.headings)

    def heading(self, section: str) -> Heading:
        found = [heading for heading in self.headings if names(heading, section)]
        if len(found) != 1:
            count = f"{len(found)} headings have" if found else "no heading has"
            raise Invalid("section", f"{count} that name. The note's headings: {self._listing()}")
        return found[0]

    def section(self, heading: Heading) -> Span:
        """A section holds its subsections, and never crosses into or out of an imported part."""
        later = (other for other in self.headings if other.start > heading.start)
        end = next((other.start for other in later if other.level <= heading.level), len(self.lines))
        end = next((n for n in range(heading.end, end) if PART_MARK.match(self.lines[n])), end)
        while not self.lines[end - 1].strip():
            end -= 1
        return Span(heading.start, end)

    def part(self, source: str) -> Span | None:
        bare = [line.rstrip() for line in self.lines]
        opening, closing = part_marks(source)
        if opening not in bare and closing not in bare:
            return None
        if bare.count(opening) != 1 or bare.count(closing) != 1 or bare.index(opening) > bare.index(closing):
            raise Invalid("section", f"the note must hold the line {opening} and then {closing}, once each")
        return Span(bare.index(opening), bare.index(closing) + 1)

    def _listing(self) -> str:
        listed = "; ".join(str(heading)[:80] for heading in self.headings[:_HEADINGS_LISTED])
        more = len(self.headings) - _HEADINGS_LISTED
        return f"{listed}; and {more} more" if more > 0 else listed or "none"

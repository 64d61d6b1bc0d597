"""A markdown file as its headings, paragraphs and tables, without code or comments."""

import re
from dataclasses import dataclass, field

from governance import commonmark

# Only blocks are parsed, so that a heading or a cell keeps the text that its author typed.
_PARSER = commonmark.parser().enable("table").disable(["inline", "reference"])
# Older renderers took `##Status`, and a Mac keyboard easily slips in a no-break space.
_LOOSE_HEADING = re.compile(r"^(#{1,6})(?:\xa0|(?=[^\W\d]))", re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_CELL_BREAK = re.compile(r"</t[dh]>\s*<t[dh][^<>]*>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")

Table = list[list[str]]


@dataclass
class Section:
    heading: str = ""
    level: int = 0
    lines: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


def outline(markdown: str) -> list[Section]:
    """The first section is whatever comes before any heading."""
    sections = [Section()]
    opened = ""
    for token in _PARSER.parse(_LOOSE_HEADING.sub(r"\1 ", markdown)):
        section = sections[-1]
        text = _COMMENT.sub("", token.content).strip()
        match token.type, opened:
            case "heading_open", _:
                sections.append(Section(level=int(token.tag[1])))
            case "table_open", _:
                section.tables.append([])
            case "tr_open", _:
                section.tables[-1].append([])
            case "inline", "heading_open":
                section.heading = text
            case "inline", "th_open" | "td_open":
                section.tables[-1][-1].append(text)
            case "inline", _:
                section.lines += _lines(text)
            case "html_block", _:
                section.lines += _lines(_TAG.sub("", _CELL_BREAK.sub(": ", text)))
        opened = token.type
    return sections


def _lines(text: str) -> list[str]:
    return [line.strip() for line in re.split(r"\n|<br ?/?>", text) if line.strip()]

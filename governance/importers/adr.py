"""Reads one architecture decision record: Nygard, MADR, log4brains, or one with a status table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from governance import front_matter, limits
from governance.importers import statuses
from governance.importers.outline import Section, Table, outline
from governance.importers.statuses import SUPERSEDED, Standing

_STATUS = re.compile(
    r"(?:(?:adr|decision|current) )?"
    r"(?:status|state|statut|estado|stato|статус|状态|狀態|ステータス|상태)(?: history)?"
)
_SUPERSEDED_BY = re.compile(rf"(?:{SUPERSEDED}|replaced) ?by")
_SUPERSEDES = re.compile(r"[\W_]*(?:super[sc]ee?des|replaces)\b(.*)", re.IGNORECASE)
_NOTHING = re.compile(r"[\W_]*(?:n/?a|none|nothing|null|nil|no|tbd|not applicable)?[\W_]*", re.IGNORECASE)
_NEXT_FIELD = re.compile(r" [|·•] (?=[\w* ]{1,30}:)")
_METADATA = re.compile(r"meta ?data|meta|info|header|links")
_DROPPED = rf"(?:partly |partially )?(?:{SUPERSEDED}|deprecated|rejected)"
_NOTICE = re.compile(
    r"(?:\bthis (?:adr|decision|record|document|proposal) (?:is|was|has been) (?:now )?[*_]*+"
    r"|^[\W_]*+(?:(?:note|warning|update)[\W_]++)?"
    rf"(?={_DROPPED}[*_]*+(?:$|[^\w ]| (?:by|in|on|as|since)\b| \W)))"
    rf"({_DROPPED}.*)",
    re.IGNORECASE,
)
_TITLE_MARK = re.compile(
    rf"(?:^|[\[(]|[-–—:] )((?:{SUPERSEDED}|deprecated|rejected|withdrawn|obsolete|draft|proposed)"
    r"(?: by [^\])]*)?)(?:[\]):]| [-–—]|$)",
    re.IGNORECASE,
)
_BADGE = re.compile(r"shields\.io/badge/status-([^-)]+)", re.IGNORECASE)
_STATUS_FOLDER = re.compile(
    rf"{SUPERSEDED}|deprecated|rejected|proposed|drafts?|archived?|obsolete|withdrawn"
)
_TEMPLATE_NAME = re.compile(
    r"(?:.*(?:\d|adr|decision|record)|x+|n+)?[\W_]*template(?:[\W_]+(?:bare|minimal|short|long|full))*"
)
_PLACEHOLDER = re.compile(r"(?:adr)?[\W\dnx]{0,12}(?:\{[^{}]*\}+|\[[^\[\]]*\]|<[^<>]*>)", re.IGNORECASE)
_INDEX_NAMES = ("readme", "index", "_index", "toc", "summary", "contents", "contributing", "changelog")


@dataclass(frozen=True)
class Adr:
    title: str
    status: str
    """As its author wrote it; empty where the file states none."""
    standing: Standing
    kind: str
    """`adr`, `template` or `index`."""
    content: str
    tags: list[str]
    superseded_by: str
    supersedes: list[str]
    has_decision: bool
    """It has the sections of a decision record, wherever it is kept."""


def read(text: str, path: PurePath) -> Adr:
    document = front_matter.read(text)
    sections = outline(document.body)
    titled = _title_section(sections)
    title = " ".join((titled.heading if titled else document.text("title") or path.stem).split())
    header = [
        sections[0],
        *(s for s in sections[1:] if s is titled or _METADATA.fullmatch(_label(s.heading))),
    ]
    fields = [(_label(key), ", ".join(document.texts(key))) for key in document.fields]
    fields += [pair for section in header for pair in _fields(section)]

    stated = _statuses(fields) + _status_section(sections)
    stated = stated or _statuses([pair for section in sections for pair in _fields(section)])[:1]
    statements = stated + _other_signs(title, header, fields)
    if not statements and _STATUS_FOLDER.fullmatch(path.parent.name.lower()):
        statements = [path.parent.name]
    labels = [_label(section.heading) for section in sections]
    return Adr(
        title=title if len(title) <= limits.TITLE_CHARS else title[: limits.TITLE_CHARS - 1] + "…",
        status=statements[0] if statements else "",
        standing=statuses.standing_of(statements),
        kind=_kind(path, title),
        content=document.body.strip(),
        tags=[
            tag for label, value in fields if label == "tags" for tag in re.findall(r"\w[\w./+#-]*", value)
        ],
        superseded_by=_successor(statements),
        supersedes=_predecessors(fields, [line for s in header for line in s.lines], stated),
        has_decision=any(label.startswith("decision") for label in labels)
        and (bool(stated) or any(label.startswith("context") for label in labels)),
    )


def _label(text: str) -> str:
    """`**2. Status:**` and `status` are one label."""
    return " ".join(re.findall(r"[^\W\d_]+", text.lower()))


def _title_section(sections: list[Section]) -> Section | None:
    """The first top-level heading, or else the first of any level, unless it opens one of the usual parts."""
    headed = [section for section in sections if section.heading]
    for section in [s for s in headed if s.level == 1][:1] + headed[:1]:
        label = _label(section.heading.partition(":")[0])
        is_part = re.fullmatch(r"context.*|decision(?: outcome)?|summary", _label(section.heading))
        if not is_part and not _STATUS.fullmatch(label):
            return section
    return None


def _fields(section: Section) -> Iterator[tuple[str, str]]:
    for line, following in zip(section.lines, [*section.lines[1:], ""], strict=False):
        for part in _NEXT_FIELD.split(line):
            label, *value = re.split(r"[:：]|(?<=\w)\*\* | [-–—] ", part, maxsplit=1)
            if value or _STATUS.fullmatch(_label(label)):
                written = "".join(value).lstrip("*_ ").strip()
                yield _label(label), written or ("" if ":" in following else following)
    for table in section.tables:
        yield from _table_fields(table)


def _table_fields(table: Table) -> Iterator[tuple[str, str]]:
    """Labels run down the first column, or across the top of a single row."""
    top = table[0]
    across = len(table) == 2 and any(_STATUS.fullmatch(_label(cell)) for cell in top)
    if across and not any(statuses.is_known(cell) for cell in top if not _SUPERSEDED_BY.match(_label(cell))):
        yield from zip(map(_label, top), table[1], strict=False)
    else:
        yield from ((_label(row[0]), row[1]) for row in table if len(row) > 1)


def _statuses(fields: list[tuple[str, str]]) -> list[str]:
    return [value for label, value in fields if value and _STATUS.fullmatch(label)]


def _status_section(sections: list[Section]) -> list[str]:
    for section, following in zip(sections, [*sections[1:], Section()], strict=True):
        label, _, value = section.heading.partition(":")
        if _STATUS.fullmatch(_label(label)):
            rows = [" | ".join(row) for table in section.tables for row in table[1:]]
            text = "\n".join([value.strip("*_ "), *section.lines, *rows]).strip()
            if not text and following.level > section.level:
                text = following.heading
            # The heading promises a status, so one that cannot be read is not taken for none.
            return [text or "(blank)"]
    return []


def _other_signs(title: str, header: list[Section], fields: list[tuple[str, str]]) -> list[str]:
    """Authors often leave the status alone, and add a field, a notice, a badge or a word in the title."""
    lines = [line for section in header for line in section.lines]
    successors = [value for label, value in fields if _SUPERSEDED_BY.fullmatch(label)]
    prose = [line for line in lines if not _SUPERSEDED_BY.fullmatch(_label(line.partition(":")[0]))]
    return [
        *(f"Superseded by {value}" for value in successors if not _is_nothing(value)),
        *(notice[1] for line in prose if (notice := _NOTICE.search(line))),
        *(badge.replace("_", " ") for line in lines for badge in _BADGE.findall(line)),
        *_TITLE_MARK.findall(title),
    ]


def _is_nothing(value: str) -> bool:
    return bool(_NOTHING.fullmatch(value[:40]))


def _successor(statements: list[str]) -> str:
    pattern = rf"(?:{SUPERSEDED}|replaced|deprecated)\b.{{0,40}}?\b(?:by|favou?r of|see)\b\W*?\s(.+)"
    found = re.search(pattern, "\n".join(statements), re.IGNORECASE)
    return found[1].strip() if found else ""


def _predecessors(fields: list[tuple[str, str]], lines: list[str], stated: list[str]) -> list[str]:
    """What this record says that it replaces as a whole."""
    clauses = [clause for statement in stated for clause in re.split(r"\n|[.,;] (?=[Ss]uper)", statement)]
    candidates = [*(f"{label} {value}" for label, value in fields), *lines, *clauses]
    claims = [found[1].strip(":*_ ") for line in candidates if (found := _SUPERSEDES.match(line))]
    whole = [claim for claim in claims if not statuses.PARTLY.search(statuses.LINK.sub("", claim))]
    return [claim for claim in dict.fromkeys(whole) if not _is_nothing(claim)]


def _kind(path: PurePath, title: str) -> str:
    name = path.stem.lower()
    in_templates = path.parent.name.lower().strip("._") in ("template", "templates")
    if in_templates or _TEMPLATE_NAME.fullmatch(name) or _PLACEHOLDER.fullmatch(title):
        return "template"
    has_own_folder = re.match(r"(?:adr\W?)?\d{3,}\W", path.parent.name, re.IGNORECASE)
    return "index" if name in _INDEX_NAMES and not has_own_folder else "adr"

"""The ways to edit a note's text. Each leaves every byte that it does not name as it was."""

import re
from dataclasses import dataclass, field
from typing import Literal

from governance import front_matter
from governance.errors import Invalid
from guidance import markdown, reader, sections
from guidance.sections import Outline, Span

Mode = Literal["append", "replace_section", "remove_section", "replace", "replace_part"]
Fields = dict[str, str | list[str]]


@dataclass(frozen=True)
class Edit:
    """`section` is a heading or, for `replace_part`, a source file. `fields` go into the front matter."""

    mode: Mode
    content: str = ""
    section: str = ""
    fields: Fields = field(default_factory=dict)


def apply(text: str, edit: Edit) -> str:
    _check(edit)
    newline = markdown.line_end(text)
    head, body = reader.split(text)
    content = markdown.trimmed(edit.content)
    if edit.mode == "replace":
        own_head, content = reader.split(f"{content}\n" if content else "")
        head = markdown.with_line_ends(own_head, newline) or head
        body = markdown.with_line_ends(content, newline)
    else:
        body = _edit_body(Outline(body), edit, content, newline)
    head = _with_fields(
        head, edit.fields if edit.mode == "replace" or not text else _added(head, body, edit), newline
    )
    if body and head.removeprefix(reader.BOM) and not head.endswith("\n"):
        head += newline
    if reader.split(head + body)[0] != head:
        raise Invalid("content", "it would be read as front matter. Pass title and tags, or use mode=replace")
    return head + body


def touched(text: str, edit: Edit) -> str:
    """The text that the edit would overwrite. While this stays the same, the edit is not stale."""
    if edit.mode == "append":
        return ""
    if edit.mode == "replace":
        return markdown.trimmed(text.removeprefix(reader.BOM))
    outline = Outline(reader.split(text)[1])
    if edit.mode == "replace_part":
        span = outline.part(edit.section)
        globs = reader.entries(front_matter.read(text), "paths") if "paths" in edit.fields else ()
        return "\n".join([*globs, outline.text(span) if span else ""])
    return outline.text(outline.section(outline.heading(edit.section)))


def is_applied(text: str, edit: Edit) -> bool:
    """Whether the note already says what the edit would make it say."""
    if edit.mode != "append":
        return markdown.trimmed(apply(text, edit)) == markdown.trimmed(text)
    _check(edit)
    body, content = reader.split(text)[1], markdown.trimmed(edit.content)
    if edit.section:
        outline = Outline(body)
        if not outline.has(edit.section):
            return False
        heading = outline.heading(edit.section)
        body = outline.text(Span(heading.end, outline.section(heading).end))
        content = _without_heading(content, heading.title)
    return f"\n\n{content}\n\n" in f"\n\n{markdown.trimmed(body)}\n\n"


def _check(edit: Edit) -> None:
    if edit.mode == "replace" and edit.section:
        raise Invalid("section", "replace rewrites the whole note; use mode=replace_section for one section")
    if edit.mode not in ("append", "replace") and not edit.section.strip():
        raise Invalid("section", f"{edit.mode} needs the heading of the section")
    if re.search(r"[\r\n]", edit.section):
        raise Invalid("section", "a heading is one line")
    if edit.mode == "remove_section" and edit.content.strip():
        raise Invalid("content", "remove_section takes no content; use replace_section to put text there")
    if edit.mode in ("append", "replace_section") and not edit.content.strip():
        raise Invalid("content", f"{edit.mode} needs the text to write")


def _edit_body(outline: Outline, edit: Edit, content: str, newline: str) -> str:
    span, block = _target(outline, edit, content)
    before, after = "".join(outline.lines[: span.start]), "".join(outline.lines[span.end :])
    body = _join(before, markdown.with_line_ends(block, newline), after, newline)
    if edit.mode != "replace_part":
        _check_structure(outline, span, block, body)
    return body


def _target(outline: Outline, edit: Edit, content: str) -> tuple[Span, str]:
    """The lines to take out, and the text to put there."""
    at_end = Span(len(outline.lines), len(outline.lines))
    if edit.mode == "replace_part":
        opening, closing = sections.part_marks(edit.section)
        content = sections.PART_MARK.sub("", content)
        block = f"{opening}\n\n{content}\n\n{closing}" if content else ""
        return outline.part(edit.section) or at_end, block
    if sections.PART_MARK.search(content):
        raise Invalid("content", "leave out the <!-- from … --> and <!-- end of … --> lines")
    if edit.mode == "append" and not edit.section:
        return at_end, content
    if edit.mode == "append" and not outline.has(edit.section):
        heading_line = edit.section if re.match(r"#+ ", edit.section) else f"## {edit.section}"
        return at_end, f"{heading_line}\n\n{_without_heading(content, edit.section)}"
    heading = outline.heading(edit.section)
    start, end = outline.section(heading)
    if edit.mode == "append":
        return Span(end, end), _without_heading(content, heading.title)
    if edit.mode == "replace_section":
        return Span(heading.end, end), _without_heading(content, heading.title)
    while end < len(outline.lines) and not outline.lines[end].strip():
        end += 1
    return Span(start, end), ""


def _without_heading(content: str, title: str) -> str:
    """Writers often repeat the heading above the section's text."""
    first = next(iter(markdown.headings(content)), None)
    if first and first.start == 0 and sections.names(first, title):
        return markdown.trimmed("".join(markdown.lines(content)[first.end :]))
    return content


def _join(before: str, block: str, after: str, newline: str) -> str:
    """A blank line stands on each side of the block, so that it joins neither neighbour."""
    for text in (block and block + newline, after):
        if text.strip() and before.strip():
            if not before.endswith(("\n", "\r")):
                before += newline
            if markdown.lines(before)[-1].strip() and markdown.lines(text)[0].strip():
                before += newline
        before += text
    return before


def _check_structure(outline: Outline, span: Span, block: str, body: str) -> None:
    """An open code fence or comment swallows what follows it, which may be a binding rule."""
    probe = "\n\n# probe"
    added = markdown.headings(block + probe)
    if not added or added[-1].start != len(markdown.lines(block + probe)) - 1:
        raise Invalid("content", "it leaves a code fence or an HTML block open")
    if span.start == len(outline.lines) and len(added) == 1:
        return
    expected = [
        *(heading for heading in outline.headings if heading.start < span.start),
        *added[:-1],
        *(heading for heading in outline.headings if heading.start >= span.end),
    ]
    if list(map(str, markdown.headings(body))) != list(map(str, expected)):
        raise Invalid("content", "at that place it would change the note's other headings; use mode=replace")


def _added(head: str, body: str, edit: Edit) -> Fields:
    """An edit of one part of a note may add tags, but does not rename the note.

    An imported file sets the note's globs, and its description too if the note holds nothing else.
    """
    if edit.mode == "replace_part":
        outline = Outline(body)
        span = outline.part(edit.section)
        is_alone = span is not None and outline.text(span) == markdown.trimmed(body)
        return {key: value for key, value in edit.fields.items() if is_alone or key == "paths"}
    held = reader.entries(front_matter.read(head), "tags")
    new = [tag for tag in edit.fields.get("tags", ()) if tag not in held]
    return {"tags": [*held, *new]} if new else {}


def _with_fields(head: str, fields: Fields, newline: str) -> str:
    """Rewrite only the lines of the keys that change, so that comments and other keys stay as typed."""
    document = front_matter.read(head)
    changed = {key: value for key, value in fields.items() if document.fields.get(key) != value}
    if not changed:
        return head
    import yaml

    lines = markdown.lines(document.head or f"{head}---{newline}---{newline}")
    source = "".join(lines[:-1])
    for key, value in changed.items():
        entry = yaml.safe_dump({key: value}, allow_unicode=True, width=2**30).replace("\n", newline)
        old = re.search(rf"(?im)^{key}[ \t]*:.*\n(?:\s*^(?:[ \t]+\S|- ).*\n)*", source)
        source = source[: old.start()] + entry + source[old.end() :] if old else source + entry
    if front_matter.read(source + lines[-1]).error and not document.error:
        raise Invalid(
            next(iter(changed)), "changing it would break the note's front matter; edit the note itself"
        )
    return source + lines[-1]

"""Writes approved guidance as the marked block of a file such as AGENTS.md."""

import re
from collections.abc import Iterator
from itertools import groupby

from governance import commonmark
from governance.results import Result
from guidance import markdown, sections
from guidance.importers import block

CODEX_BYTES = 32 * 1024

_HEADINGS = {
    "instruction": "Binding instructions",
    "suggestion": "Suggestions (preferences, not rules)",
    "workflow": "Workflows",
}
_NOTHING = "The team has approved no further guidance."


def updated(text: str, name: str, notes: list[Result]) -> str:
    """`text` with its block brought up to date. `name` is the file's path in its repository."""
    own = markdown.with_line_ends(block.without(text))
    shown = [(note, section) for note in notes if (section := _section(note, name, own))]
    layers = (
        "\n\n".join([f"## {_HEADINGS[layer]}", *(section for _, section in group)])
        for layer, group in groupby(shown, key=lambda each: each[0]["type"])
    )
    return block.replace(text, "\n\n".join(layers) or _NOTHING)


def size_warning(text: str, name: str) -> str:
    size = len(text.encode())
    if size <= CODEX_BYTES or not name.lower().endswith("agents.md"):
        return ""
    return (
        f"{name} is {size:,} bytes, past the 32 KiB that Codex reads. Binding instructions come first in the "
        "block; move the block up, or shorten the file."
    )


def _section(note: Result, name: str, own: str) -> str:
    heading = f"### {note['kind']} ({'this project' if note['scope'] == 'project' else 'every project'})"
    if note["body"] is None:
        about = f"{note['description']} When asked for it, run `palace read-note {note['path']}`."
        return f"{heading}\n\n{' '.join(about.split())}"
    body = sections.PART_MARK.sub("", _without_own_text(note["body"], name, own))
    if not body.strip():
        return ""
    globs = ", ".join(f"`{glob}`" for glob in note["paths"])
    scope = f"Only for files that match {globs}.\n\n" if globs else ""
    return f"{heading}\n\n{scope}{contained(body)}"


def _without_own_text(body: str, name: str, own: str) -> str:
    """What was imported from this very file is not repeated, as long as the file still says it."""
    opening, closing = map(re.escape, sections.part_marks(name))
    said = _whole_lines(own)

    def unsaid(part: re.Match[str]) -> str:
        kept, heading = [], ""
        for text, is_heading in _blocks(part[1]):
            if _whole_lines(text) not in said:
                kept += [text] if is_heading else [heading, text]
                heading = ""
            elif is_heading:
                heading = text
        return "\n\n".join(filter(None, kept))

    return re.sub(rf"(?ms)^{opening}$(.*?)^{closing}$", unsaid, body)


def _whole_lines(text: str) -> str:
    return "\n".join(["", *(line.strip("\ufeff \t") for line in text.split("\n")), ""])


def _blocks(text: str) -> Iterator[tuple[str, bool]]:
    lines = markdown.lines(text)
    for token in commonmark.parser(inline_definitions=True).disable("inline").parse(text):
        if token.level == 0 and token.map:
            yield markdown.trimmed("".join(lines[slice(*token.map)])), token.type == "heading_open"


def contained(text: str) -> str:
    """A text that leaves a code fence or a comment open is quoted, so that it swallows nothing after it."""
    text = markdown.trimmed(text)
    if not re.search(r"```|~~~|<", text):
        return text
    probe = f"{text}\n\n# probe"
    found = markdown.headings(probe)
    if found and found[-1].end == len(markdown.lines(probe)):
        return text
    return "".join(f"> {line}" for line in markdown.lines(text))

"""The marked block that `palace export agents-md` keeps in a file which people also edit."""

import re

from governance.working_tree import Unreadable

BEGIN = "<!-- palace:begin (written by `palace export agents-md`; edits here are overwritten) -->"
END = "<!-- palace:end -->"

_MARKER = r"<!--[ \t]*palace:(begin|end)\b[^\n]*?-->"
_MARKER_OR_FENCE = re.compile(
    rf"^\ufeff?(?:[ \t]*{_MARKER}| {{0,3}}(`{{3,}}(?!.*`)|~{{3,}})(.*))", re.MULTILINE
)


def find(text: str) -> tuple[int, int] | None:
    """Where the block starts and ends. A marker that is quoted in a code fence before it is not one."""
    start, fence = None, ""
    spans: list[tuple[int, int]] = []
    for found in _MARKER_OR_FENCE.finditer(text):
        marker, ticks, info = found.groups()
        if ticks and start is None:
            closes = ticks.startswith(fence) and not info.strip()
            fence = ticks if not fence else "" if closes else fence
        elif marker and not fence:
            if (marker == "begin") != (start is None) or spans:
                raise _broken(text, found.start())
            if start is None:
                start = text.index("<", found.start())
            else:
                spans.append((start, found.end()))
                start = None
    if start is not None:
        raise _broken(text, start)
    return spans[0] if spans else None


def without(text: str) -> str:
    span = find(text)
    if span is None:
        return text
    return "\n\n".join(filter(None, [text[: span[0]].rstrip(), text[span[1] :].lstrip("\r\n")]))


def replace(text: str, content: str) -> str:
    """The text with its block holding `content`. Every other byte is kept, and so is its kind of line end."""
    newline = "\r\n" if "\r" in text.partition("\n")[0] else "\n"
    # A note that quotes a marker must not end the block.
    content = re.sub(r"<!--(?=[ \t]*palace:(?:begin|end))", "&lt;!--", content)
    block = f"{BEGIN}\n\n{content}\n\n{END}".replace("\r\n", "\n").replace("\n", newline)
    if span := find(text):
        return text[: span[0]] + block + text[span[1] :]
    gap = (
        "" if not text.lstrip("\ufeff") or text.endswith(newline * 2) else newline * (2 - text.endswith("\n"))
    )
    if find(f"{text}{gap}{BEGIN}\n{END}") is None:
        raise Unreadable("it ends inside a code fence; close the fence")
    return text + gap + block + newline


def _broken(text: str, position: int) -> Unreadable:
    line = text.count("\n", 0, position) + 1
    return Unreadable(f"line {line}: expected one `palace:begin` marker, then one `palace:end`")

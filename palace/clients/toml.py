"""Palace's table in Codex's TOML, spliced in as lines, since tomlkit parts comments from their tables."""

import re
import tomllib
from typing import Any

import tomlkit

_HEADER = re.compile(r"\s*\[")
_OUR_HEADER = re.compile(r"""\s*\[\s*["']?mcp_servers["']?\s*\.\s*["']?palace["']?\s*[].]""")


def loads(text: str) -> dict[str, Any]:
    return tomllib.loads(text)


def rewrite(text: str, wanted: dict[str, Any]) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    before, after = _around_our_table(text)
    entry = wanted.get("mcp_servers", {}).get("palace")
    table = tomlkit.dumps({"mcp_servers": {"palace": entry}}).replace("\n", newline) if entry else ""
    parts = (part.strip("\r\n") for part in (before, table, after))
    edited = (newline * 2).join(filter(None, parts)) + newline
    if not _holds(edited, wanted):
        raise ValueError("its servers are written inline; give each a [mcp_servers.NAME] table")
    return edited


def _around_our_table(text: str) -> tuple[str, str]:
    """What comes before it, and what comes after it with any comment lines that it held."""
    before: list[str] = []
    after: list[str] = []
    kept, ours = before, False
    for line in re.split(r"(?<=\n)", text):
        if _HEADER.match(line):
            ours = bool(_OUR_HEADER.match(line))
        if ours:
            kept = after
        if not ours or line.lstrip().startswith("#"):
            kept.append(line)
    return "".join(before), "".join(after)


def _holds(text: str, wanted: dict[str, Any]) -> bool:
    try:
        return {"mcp_servers": {}, **loads(text)} == {"mcp_servers": {}, **wanted}
    except tomllib.TOMLDecodeError:
        return False

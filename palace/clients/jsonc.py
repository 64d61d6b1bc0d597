"""JSON with comments and trailing commas, edited in place so that all else stays as it was typed."""

import json
import re
from typing import Any, NamedTuple

# An unclosed string or comment matches too, so that the text is scanned only once.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENTS = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z))")
_TRAILING_COMMAS = re.compile(rf"{_STRING}|(,)(?=\s*+[}}\]])")
_PUNCTUATION = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"[ \t]*")


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


_DECODER = json.JSONDecoder(parse_constant=_refuse)


class _Member(NamedTuple):
    key: str | None  # None in an array
    value: Any
    start: int
    value_start: int
    end: int


def loads(text: str) -> Any:
    bare = _bare(text)
    return _DECODER.decode(bare) if bare.strip() else {}


def rewrite(text: str, wanted: dict[str, Any]) -> str:
    """The text, changed as little as it takes to hold `wanted`. No comment is lost."""
    if not _bare(text).strip():
        text = _Editor(text).with_empty_object()
    while loads(text) != wanted:
        editor = _Editor(text)
        text = editor.one_step(editor.bare.index("{"), wanted)
    return text


def _bare(text: str) -> str:
    """Plain JSON, with every value where it was."""
    return _TRAILING_COMMAS.sub(_blank, _COMMENTS.sub(_blank, text))


def _blank(match: re.Match[str]) -> str:
    if match[1] and match[1].startswith("/*") and not match[1][2:].endswith("*/"):
        raise json.JSONDecodeError("Unclosed comment", match.string, match.start())
    return re.sub(r"[^\n]", " ", match[1]) if match[1] else match[0]


def _comments(text: str) -> list[str]:
    return list(filter(None, _COMMENTS.findall(text)))


class _Editor:
    def __init__(self, text: str) -> None:
        self.text = text
        self.code = _COMMENTS.sub(_blank, text)
        self.bare = _TRAILING_COMMAS.sub(_blank, self.code)
        self.newline = "\r\n" if "\r\n" in text else "\n"
        indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
        self.unit = indented[1] if indented else "  "

    def with_empty_object(self) -> str:
        return self.newline.join([*filter(None, [self.text.rstrip()]), "{}", ""])

    def one_step(self, opening: int, wanted: Any) -> str:
        """Make the first change that the object or array at this position needs."""
        members, closing = self._members(opening)
        named = isinstance(wanted, dict)
        keys = {member.key for member in members}
        if named and len(keys) < len(members):
            raise json.JSONDecodeError("A key appears twice in the object", self.text, opening)
        for position, member in enumerate(members):
            key = member.key if named else position
            if key not in (wanted if named else range(len(wanted))):
                return self._remove(members, position, opening, closing)
            if member.value == wanted[key]:
                continue
            if not named and len(members) > len(wanted):
                return self._remove(members, position, opening, closing)
            if isinstance(member.value, dict | list) and type(member.value) is type(wanted[key]):
                return self.one_step(member.value_start, wanted[key])
            return self._replace(member, wanted[key])
        if not named:
            return self._append(members, opening, closing, "", wanted[len(members)])
        key = next(key for key in wanted if key not in keys)
        return self._append(members, opening, closing, f"{json.dumps(key)}: ", wanted[key])

    def _members(self, opening: int) -> tuple[list[_Member], int]:
        members = []
        start = self._skip(opening + 1)
        while self.bare[start] not in "}]":
            key, value_start = None, start
            if self.bare[opening] == "{":
                key, key_end = _DECODER.raw_decode(self.bare, start)
                value_start = self._skip(key_end)
            value, end = _DECODER.raw_decode(self.bare, value_start)
            members.append(_Member(key, value, start, value_start, end))
            start = self._skip(end)
        return members, start

    def _replace(self, member: _Member, value: Any) -> str:
        indent = self._indent_at(member.start)
        kept = [*_comments(self.text[member.value_start : member.end]), self._dump(value, indent)]
        return self.text[: member.value_start] + (self.newline + indent).join(kept) + self.text[member.end :]

    def _append(self, members: list[_Member], opening: int, closing: int, label: str, value: Any) -> str:
        last = members[-1].end if members else opening + 1
        trailing_comma = "," if "," in self.code[last:closing] else ""
        comma = "," if members and not trailing_comma else ""
        end = len(self.text[:closing].rstrip())
        before, after = self.text[:last] + comma + self.text[last:end], self.text[end:]
        if members and "\n" not in self.text[opening:closing]:
            return f"{before} {label}{json.dumps(value, ensure_ascii=False)}{trailing_comma}{after}"
        outer = self._indent_at(opening)
        on_own_lines = members and "\n" in self.text[opening : members[-1].start]
        indent = self._indent_at(members[-1].start) if on_own_lines else outer + self.unit
        if not members and "\n" not in self.text[end:closing]:
            after = self.newline + outer + self.text[closing:]
        return f"{before}{self.newline}{indent}{label}{self._dump(value, indent)}{trailing_comma}{after}"

    def _remove(self, members: list[_Member], position: int, opening: int, closing: int) -> str:
        member = members[position]
        following = members[position + 1].start if member is not members[-1] else closing
        start = len(self.text[: member.start].rstrip())
        before, after = self.text[:start], self.text[member.end :]
        if (comma := self.code.find(",", member.end, following)) >= 0:
            after = self.text[member.end : comma] + self.text[comma + 1 :]
        elif position:
            comma = self.code.index(",", members[position - 1].end)
            before = self.text[:comma] + self.text[comma + 1 : start]
        line = self.newline + self._indent_at(member.start)
        kept = "".join(line + comment for comment in _comments(self.text[member.start : member.end]))
        ends_in_comment = kept or self.code[start - 1] == " "
        if ends_in_comment and not after.startswith(self.newline):
            kept += line
        elif not ends_in_comment and start == opening + 1 and after.lstrip()[0] in "}]":
            after = after.lstrip()
        return before + kept + after

    def _skip(self, position: int) -> int:
        return next(_PUNCTUATION.finditer(self.bare, position)).end()

    def _indent_at(self, position: int) -> str:
        return next(_INDENT.finditer(self.text, self.text.rfind("\n", 0, position) + 1))[0]

    def _dump(self, value: Any, indent: str) -> str:
        dumped = json.dumps(value, indent=self.unit, ensure_ascii=False)
        return dumped.replace("\n", self.newline + indent)

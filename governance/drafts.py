"""A Draft is the checked text and place of a record, before it is proposed, stored or edited."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Required, Self, TypedDict, cast

from governance import limits, screening
from governance.actors import Actor
from governance.errors import Invalid
from governance.line_ends import plain_line_ends
from governance.models import Knowledge, Operation, RecordType, Scope
from governance.scopes import Place, place_for
from governance.search.text import Text

OWN_FIELDS: dict[str, tuple[str, ...]] = {
    RecordType.DECISION: ("rationale",),
    RecordType.LEARNING: (),
    RecordType.FRAGMENT: ("language",),
    RecordType.POSTMORTEM: ("severity", "root_cause", "prevention"),
}
# The fields that can outgrow one result, in the order in which they are paged.
LONG_FIELDS = ("content", *(name for names in OWN_FIELDS.values() for name in names), "evidence")
_DERIVED_TITLE_CHARS = 100
_FIRST_LINE = re.compile(r"^(?![ \t]*(?:```|~~~))(?:#+ |[-*+] )?(?=.*\w)(.+)", re.MULTILINE)


class Fields(TypedDict, total=False):
    type: Required[str]
    content: Required[str]
    scope: str
    project: str
    room: str
    title: str
    tags: list[str]
    evidence: list[str]
    rationale: str
    language: str
    severity: str
    root_cause: str
    prevention: str


@dataclass(frozen=True)
class Draft:
    type: str
    title: str
    content: str
    details: dict[str, str]
    tags: list[str]
    evidence: list[str]
    place: Place

    @classmethod
    def checked(cls, actor: Actor, given: Fields) -> Self:
        record_type = screening.choice("type", given["type"], RecordType).value
        content = screening.required("content", screening.text("content", given["content"]))
        details = _checked_details(record_type, given)
        screening.within_size("content", content, *details.values())
        title = screening.line("title", given.get("title", ""), max_chars=limits.TITLE_CHARS)
        return cls(
            type=record_type,
            title=title or derive_title(content),
            content=content,
            details=details,
            tags=screening.lines(
                "tags", given.get("tags", []), max_items=limits.TAGS, max_chars=limits.TAG_CHARS
            ),
            evidence=screening.lines(
                "evidence",
                given.get("evidence", []),
                max_items=limits.EVIDENCE,
                max_chars=limits.EVIDENCE_CHARS,
            ),
            place=place_for(
                actor,
                scope=given.get("scope", ""),
                project=given.get("project", ""),
                room=given.get("room", ""),
            ),
        )

    @classmethod
    def of(cls, row: Knowledge) -> Self:
        # PostgreSQL reorders the keys of stored JSON.
        details = {name: row.details[name] for name in OWN_FIELDS[row.type] if name in row.details}
        place = Place(row.scope, row.project, row.room)
        return cls(row.type, row.title, row.content, details, row.tags, row.evidence, place)

    def revised(self, actor: Actor, changes: Mapping[str, Any]) -> Self:
        """This draft with some of its fields replaced, and checked again."""
        if unknown := changes.keys() - Fields.__annotations__.keys():
            raise Invalid(min(unknown), "is not a field of a record.")
        fields = self.fields()
        if changes.get("scope", Scope.ROOM) != Scope.ROOM:
            del fields["room"]
        elif changes.get("room"):
            del fields["scope"]
        fields.update(changes)
        if fields["title"] == derive_title(self.content):
            del fields["title"]
        return self.checked(actor, cast(Fields, fields))

    def fields(self) -> dict[str, Any]:
        """The draft as `store`'s arguments."""
        return {
            "type": self.type,
            "title": self.title,
            "content": self.content,
            **self.details,
            "tags": self.tags,
            "evidence": self.evidence,
            **self.place._asdict(),
        }

    def columns(self) -> dict[str, Any]:
        shared = {name: value for name, value in self.fields().items() if name not in self.details}
        return {**shared, "details": self.details, "text_digest": self.text.digest}

    @property
    def text(self) -> Text:
        """What search reads. The content comes first, so that its offsets are the body's."""
        return Text(self.title, "\n\n".join(filter(None, [self.content, *self.details.values(), *self.tags])))

    @property
    def key(self) -> str:
        return dedupe_key(self.type, self.place, self.content)


def dedupe_key(
    type: str, place: Place, content: str, *, operation: str = Operation.CREATE, target: str = ""
) -> str:
    normal = plain_line_ends(unicodedata.normalize("NFC", content)).strip()
    return hashlib.sha256(json.dumps([type, *place, operation, target, normal]).encode()).hexdigest()


def derive_title(content: str) -> str:
    match = _FIRST_LINE.search(content)
    title = " ".join((match[1] if match else content).split())
    if len(title) <= _DERIVED_TITLE_CHARS:
        return title
    return title[:_DERIVED_TITLE_CHARS].rsplit(" ", 1)[0] + "…"


def _checked_details(record_type: str, given: Mapping[str, Any]) -> dict[str, str]:
    details = {}
    for owner, names in OWN_FIELDS.items():
        for name in names:
            if value := screening.text(name, given.get(name, "")).strip():
                if owner != record_type:
                    raise Invalid(name, f"belongs to a {owner}. Move it into content, or change type.")
                details[name] = value
    return details

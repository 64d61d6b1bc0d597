"""A record's fields as a form."""

from typing import Any

from django import forms

from governance.actors import Actor
from governance.admin.forms import Line, TextArea, offer_writable_projects
from governance.drafts import OWN_FIELDS, Draft, derive_title
from governance.models import Record, RecordType, Scope

_PLACE = ("scope", "project", "room")


class RecordForm(forms.Form):
    version = forms.IntegerField(min_value=1, widget=forms.HiddenInput, initial=1)
    type = forms.ChoiceField(choices=RecordType.choices, initial=RecordType.DECISION)
    title = Line(example="Taken from the first line if empty")
    content = TextArea(rows=12, required=False)
    rationale = TextArea(rows=3, required=False)
    language = Line(example="python")
    severity = Line(example="high")
    root_cause = TextArea(rows=3, required=False)
    prevention = TextArea(rows=3, required=False)
    project = forms.ChoiceField(required=False)
    room = Line(example="A file, folder or glob")
    tags = Line(help_text="Separated by commas.")
    evidence = TextArea(rows=2, required=False, help_text="One a line: path:10-20, a URL, a commit or words.")
    confirm = forms.BooleanField(required=False, initial=True, label="It is right for the code as it is now")

    def __init__(self, actor: Actor, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        offer_writable_projects(self, actor, "All projects")

    def own_fields(self) -> list[tuple[str, forms.BoundField]]:
        return [(type, self[name]) for type, names in OWN_FIELDS.items() for name in names]

    def arguments(self) -> dict[str, Any]:
        """As `store` takes them. What was typed for another type is hidden on the page, and left out."""
        typed = self.cleaned_data
        plain = ("type", "title", "content", "project", "room", *OWN_FIELDS[typed["type"]])
        return {
            **{name: typed[name] for name in plain},
            "scope": Scope.ROOM if typed["room"] else Scope.PROJECT if typed["project"] else Scope.PALACE,
            "tags": typed["tags"].split(","),
            "evidence": typed["evidence"].split("\n"),
        }

    def changes(self) -> dict[str, Any]:
        """Only the fields that were touched, so that the others keep every byte."""
        touched = set(self.changed_data)
        if not touched.isdisjoint(_PLACE):
            touched.update(_PLACE)
        return {name: value for name, value in self.arguments().items() if name in touched}


def initial_of(record: Record) -> dict[str, Any]:
    return Draft.of(record).fields() | {
        "version": record.version,
        "title": "" if record.title == derive_title(record.content) else record.title,
        "tags": ", ".join(record.tags),
        "evidence": "\n".join(record.evidence),
    }

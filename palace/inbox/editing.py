"""The form for "edit and approve". Only what the reviewer changed counts as their edit."""

from typing import Any

from django import forms
from django.http import QueryDict

from governance.actors import Actor
from governance.drafts import OWN_FIELDS
from governance.models import Operation, Project, Proposal, RecordType, Scope
from guidance import paths
from guidance.markdown import with_line_ends
from palace.inbox.item import own_title


class Lines(forms.CharField):
    """A browser sends every line end as CRLF, whatever it was given."""

    def __init__(self, initial: str, *, rows: int, label: str | None = None) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(
            initial=with_line_ends(initial), widget=widget, label=label, strip=False, required=False
        )

    def to_python(self, value: Any) -> str:
        return with_line_ends(super().to_python(value) or "")


class EditForm(forms.Form):
    def __init__(self, actor: Actor, proposal: Proposal, data: QueryDict | None = None) -> None:
        super().__init__(data, auto_id=False)
        self.proposal = proposal
        self.fields["content"] = Lines(proposal.content, rows=9, label="Text")
        self.fields["content"].widget.attrs["autofocus"] = True
        if proposal.operation != Operation.EDIT_NOTE:
            self.fields |= _record_fields(actor, proposal)
        elif proposal.details["mode"] == "append" and proposal.type in paths.LAYERS:
            self.fields |= {
                "type": _choice(proposal.type, paths.LAYERS),
                "project": _project(actor, proposal),
            }

    def changes(self) -> dict[str, Any]:
        """As `review.approve` takes them."""
        given = self.cleaned_data
        changes = {name: given[name] for name in self.changed_data}
        if self.proposal.operation == Operation.EDIT_NOTE:
            if place := {name: changes.pop(name) for name in ("type", "project") if name in changes}:
                changes["path"] = paths.parse(self.proposal.subject)._replace(**place).path
            return changes
        if changes.keys() & {"project", "room"}:
            scope = Scope.ROOM if given["room"] else Scope.PROJECT if given["project"] else Scope.PALACE
            changes |= {"scope": scope.value, "project": given["project"], "room": given["room"]}
        for name, separator in (("tags", ","), ("evidence", "\n")):
            if name in changes:
                changes[name] = changes[name].split(separator)
        return changes


def _record_fields(actor: Actor, proposal: Proposal) -> dict[str, forms.Field]:
    return {
        "type": _choice(proposal.type, RecordType.values),
        "project": _project(actor, proposal),
        "room": forms.CharField(initial=proposal.room, required=False),
        "title": forms.CharField(
            initial=own_title(proposal), required=False, label="Title, if not the first line"
        ),
        **{name: Lines(proposal.details.get(name, ""), rows=2) for name in OWN_FIELDS[proposal.type]},
        "evidence": Lines("\n".join(proposal.evidence), rows=2, label="Evidence, one a line"),
        "tags": forms.CharField(initial=", ".join(proposal.tags), required=False, label="Tags, with commas"),
    }


def _choice(initial: str, values: Any) -> forms.ChoiceField:
    return forms.ChoiceField(initial=initial, choices=[(value, value) for value in values])


def _project(actor: Actor, proposal: Proposal) -> forms.ChoiceField:
    slugs = ["", *Project.objects.visible_to(actor).values_list("slug", flat=True)]
    choices = [(slug, slug or "all projects") for slug in slugs if actor.may_change(slug)]
    return forms.ChoiceField(initial=proposal.project, choices=choices, required=False)

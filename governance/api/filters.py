# mypy: allow-subclassing-any
import json
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django_filters import CharFilter, ChoiceFilter, FilterSet, IsoDateTimeFilter, NumberFilter

from governance import rooms
from governance.models import Authority, Operation, RecordType, Scope, Status


class AnyCaseChoice(forms.ChoiceField):
    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).strip().lower()


class OneOf(ChoiceFilter):
    field_class = AnyCaseChoice

    def __init__(self, options: Any, **kwargs: Any) -> None:
        message = f"must be one of: {', '.join(options)}."
        choices = [(str(option), str(option)) for option in options]
        super().__init__(choices=choices, error_messages={"invalid_choice": message}, **kwargs)


class Slug(CharFilter):
    def filter(self, rows: QuerySet, value: str) -> Any:
        return super().filter(rows, value.lower())


class WholeNumber(NumberFilter):
    field_class = forms.IntegerField


class KnowledgeFilters(FilterSet):
    scope = OneOf(Scope.values)
    project = Slug(help_text="Only this project's own, without palace scope.")
    room = CharFilter(method="in_room", help_text="Exactly this room.")
    tag = CharFilter(method="with_tag")

    def in_room(self, rows: QuerySet, name: str, room: str) -> QuerySet:
        return rows.filter(room=rooms.normalise(room))

    def with_tag(self, rows: QuerySet, name: str, tag: str) -> QuerySet:
        # SQLite cannot look inside a JSON list, and the two databases spell non-ASCII text differently.
        escaped, plain = (json.dumps(tag, ensure_ascii=escape) for escape in (True, False))
        return rows.filter(Q(tags__icontains=escaped) | Q(tags__icontains=plain))


class RecordFilters(KnowledgeFilters):
    type = OneOf(RecordType.values)
    authority = OneOf(Authority.values)
    stale = OneOf(["true", "false"], method="that_are_stale")

    def that_are_stale(self, rows: QuerySet, name: str, answer: str) -> QuerySet:
        return rows.filter(stale=answer == "true")


class ProposalFilters(KnowledgeFilters):
    type = Slug()
    status = OneOf(Status.values)
    operation = OneOf(Operation.values)
    proposer = CharFilter()
    since = IsoDateTimeFilter("created_at", "gte")


class ProjectFilters(FilterSet):
    slug = Slug()


class AuditFilters(FilterSet):
    after = WholeNumber("id", "gt", help_text="The last id that you have seen.")
    kind = OneOf(["change", "read"], method="of_kind")
    action = CharFilter(help_text="Such as proposal.approve or read.recall.")
    actor = CharFilter()
    interface = CharFilter()
    target = CharFilter()
    project = Slug()
    since = IsoDateTimeFilter("at", "gte")
    until = IsoDateTimeFilter("at", "lt")

    def of_kind(self, rows: QuerySet, name: str, kind: str) -> QuerySet:
        return rows.filter(returned__isnull=kind == "change")

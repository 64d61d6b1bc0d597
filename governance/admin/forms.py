"""What the admin's forms share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from governance import limits
from governance.actors import Actor
from governance.errors import Conflict, Invalid
from governance.line_ends import plain_line_ends
from governance.models import Project

ROWS_PER_PAGE = 50


class TextArea(forms.CharField):
    """Browsers post CRLF whatever the text had, so line ends alone are no change."""

    def __init__(self, *, rows: int, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows, "dir": "auto"}), strip=False, **options)

    def to_python(self, value: Any) -> str:
        return plain_line_ends(value or "")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class Line(forms.CharField):
    """Browsers drop the line ends from a one-line field."""

    def __init__(self, *, example: str = "", required: bool = False, **options: Any) -> None:
        super().__init__(required=required, **options)
        if example:
            self.widget.attrs["placeholder"] = example

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed((initial or "").replace("\r", "").replace("\n", "").strip(), data)


class Start(forms.Form):
    """What a link to an editor can fill in."""

    type = Line()
    project = Line(max_length=limits.SLUG_CHARS)
    supersedes = Line()
    question = forms.IntegerField(required=False)


def project_slugs(actor: Actor) -> list[str]:
    return list(Project.objects.visible_to(actor).values_list("slug", flat=True))


def offer_projects(form: forms.Form, slugs: list[str], *first: tuple[str, str]) -> None:
    form.fields["project"].choices = [*first, *((slug, slug) for slug in slugs)]  # type: ignore[attr-defined]


def offer_writable_projects(form: forms.Form, actor: Actor, everywhere: str) -> None:
    # An agent can ask a question in a project that holds nothing yet.
    slugs = {*project_slugs(actor), form.initial.get("project", "")} - {""}
    offer_projects(form, sorted(filter(actor.may_change, slugs)), *[("", everywhere)] * actor.may_change(""))


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For values that a page sets itself, which leave the person nothing to correct."""
    for field, errors in form.errors.items():
        raise Invalid(field, str(errors[0]))
    return form.cleaned_data


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a service's refusal beside what was typed."""
    try:
        yield
    except Invalid as error:
        if error.field in form.fields and not form[error.field].is_hidden:
            form.add_error(error.field, f"{form[error.field].label} {error.problem}")
        else:
            form.add_error(None, str(error))
    except Conflict as error:
        form.add_error(None, str(error))


def page_of(request: HttpRequest, rows: Any, size: int = ROWS_PER_PAGE) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))

"""Purging a secret: first where it is, then its removal."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables

from governance.actors import Actor, Role
from governance.admin.forms import TextArea, refusals_on
from governance.admin_pages import page, render_page
from governance.purging.secret import MARK
from palace import purge


class SecretForm(forms.Form):
    secret = TextArea(
        rows=3, help_text="Exactly the text to remove. Letter case and line ends do not matter."
    )
    # Browsers would otherwise remember it, and some send text away to check its spelling.
    secret.widget.attrs |= {"autocomplete": "off", "spellcheck": "false"}


@page("purge/", name="purge", role=Role.ADMIN, methods=["GET", "POST"])
@sensitive_post_parameters()
@sensitive_variables()
def purge_page(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.require_admin()
    form = SecretForm(request.POST or None)
    shown: dict[str, Any] = {}
    if form.is_valid():
        with refusals_on(form):
            if "confirm" in request.POST:
                shown = {"done": purge.purge(actor, **form.cleaned_data)}
            else:
                shown = {"survey": purge.find(actor, **form.cleaned_data)}
    return render_page(
        request, "admin/settings/purge.html", title="Purge a secret", form=form, mark=MARK, **shown
    )

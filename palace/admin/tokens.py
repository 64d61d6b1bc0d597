"""Tokens: listing them, showing a new one once, and revoking."""

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from governance import tokens
from governance.actors import Actor, Role
from governance.admin.forms import Line, page_of, refusals_on
from governance.admin_pages import page, render_page
from governance.models import TokenRole
from palace import addresses


class TokenForm(forms.Form):
    name = Line(required=True, max_length=tokens.NAME_CHARS, example="alice-laptop")
    role = forms.ChoiceField(
        choices=[
            (TokenRole.AGENT.value, "Agent. Reads what is approved, and proposes."),
            (
                TokenRole.HUMAN.value,
                "Human. Acts as its user, approving included. Never give it to an agent.",
            ),
        ],
        initial=TokenRole.AGENT.value,
        widget=forms.RadioSelect,
    )
    user = forms.ModelChoiceField(
        User.objects.filter(is_active=True).order_by("username"),
        to_field_name="username",
        empty_label=None,
        help_text="It never has more rights than they have, and stops working when they leave.",
    )
    project = Line(label="Projects", example="shop, blog", help_text="Leave it empty for all of its user's.")
    days = forms.IntegerField(
        label="Days until it expires",
        required=False,
        min_value=1,
        max_value=tokens.LONGEST_LIFE_DAYS,
        help_text="Leave it empty for never.",
    )


@page("tokens/", name="tokens", role=Role.ADMIN)
def every_token(request: HttpRequest, actor: Actor) -> HttpResponse:
    rows = page_of(request, tokens.visible_to(actor).reverse())
    return render_page(request, "admin/tokens/list.html", title="Tokens", rows=rows)


@page("tokens/new/", name="token_new", role=Role.ADMIN, methods=["GET", "POST"])
def new_token(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.require_admin()
    form = TokenForm(request.POST or None, initial={"user": actor.name})
    if form.is_valid():
        typed = form.cleaned_data
        with refusals_on(form):
            token = tokens.create(
                actor,
                name=typed["name"],
                role=typed["role"],
                user=typed["user"].username,
                projects=typed["project"].replace(",", " ").split(),
                days=typed["days"],
            )
            # No redirect: carrying the token to another page would mean storing it.
            return render_page(
                request,
                "admin/tokens/created.html",
                title="Token created",
                token=token,
                url=addresses.base_url(),
            )
    return render_page(request, "admin/tokens/new.html", title="New token", form=form)


@page("tokens/<int:id>/revoke/", name="token_revoke", role=Role.ADMIN, methods=["POST"])
def revoke(request: HttpRequest, actor: Actor, id: int) -> HttpResponse:
    messages.success(request, f"Revoked {tokens.revoke(actor, token=str(id))['name']}.")
    return redirect("admin:tokens")

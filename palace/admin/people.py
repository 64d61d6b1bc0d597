"""People, their groups and their passwords."""

from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.auth import admin as _stock_pages  # noqa: F401
from django.contrib.auth import password_validation, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UsernameField
from django.contrib.auth.models import Group, User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.debug import sensitive_post_parameters

from governance import accounts, people
from governance.actors import Actor, Role
from governance.admin.forms import page_of, refusals_on
from governance.admin_pages import page, render_page
from governance.models import Project
from governance.transactions import writing

# They would let an admin of one project grant themselves the rest, and they write no audit entries.
admin.site.unregister([User, Group])

GROUPS = {
    Role.VIEWER: "Reads knowledge, guidance, the queue and the audit log.",
    Role.REVIEWER: "Also decides proposals, and edits knowledge and guidance.",
    Role.ADMIN: "Also switches auto-apply. If palace-wide, manages people and tokens, and purges secrets.",
}


class PersonForm(forms.ModelForm):
    group = forms.TypedChoiceField(
        choices=[(role.value, f"{role.name.title()}. {rights}") for role, rights in GROUPS.items()],
        coerce=lambda value: Role(int(value)),
        initial=Role.REVIEWER.value,
        widget=forms.RadioSelect,
    )
    projects = forms.ModelMultipleChoiceField(
        Project.objects.all(),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, they work in every project.",
    )
    new_password = forms.CharField(
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Leave it empty to change nothing. They can choose their own after signing in.",
    )

    class Meta:
        model = User
        fields = ["username", "is_active"]
        field_classes = {"username": UsernameField}
        help_texts = {"username": "", "is_active": "An inactive person's sign-in and tokens stop working."}

    def clean_new_password(self) -> str:
        if password := self.cleaned_data["new_password"]:
            password_validation.validate_password(password, User(username=self.data.get("username", "")))
        return str(password)


@page("people/", name="people", role=Role.ADMIN)
def everyone(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.require_admin()
    rows = page_of(request, User.objects.order_by("username").prefetch_related("groups", "project_grants"))
    groups = {role.name.title(): rights for role, rights in GROUPS.items()}
    return render_page(
        request,
        "admin/settings/people.html",
        title="People",
        rows=rows,
        groups=groups,
        owner=accounts.owner(),
    )


@page("people/new/", name="person_new", role=Role.ADMIN, methods=["GET", "POST"])
@page("people/<int:id>/", name="person", role=Role.ADMIN, methods=["GET", "POST"])
@sensitive_post_parameters()
def person(request: HttpRequest, actor: Actor, id: int | None = None) -> HttpResponse:
    actor.require_admin()
    user = User() if id is None else get_object_or_404(User, pk=id)
    title, is_fixed = user.username or "New person", id is not None and people.is_fixed(actor, user)
    form = PersonForm(request.POST or None, instance=user, initial={} if id is None else _rights(user))
    for name in ("group", "projects", "is_active") if is_fixed else ():
        form.fields[name].disabled = True
    if form.is_valid():
        with refusals_on(form):
            _save(request, actor, user, form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("admin:people")
    return render_page(
        request, "admin/settings/person.html", title=title, form=form, id=id, is_fixed=is_fixed
    )


@page("people/<int:id>/delete/", name="person_delete", role=Role.ADMIN, methods=["POST"])
def delete(request: HttpRequest, actor: Actor, id: int) -> HttpResponse:
    actor.require_admin()
    people.delete(actor, get_object_or_404(User, pk=id))
    messages.success(request, "Deleted, with their tokens.")
    return redirect("admin:people")


@page("password_change/", name="password_change", methods=["GET", "POST"])
@sensitive_post_parameters()
def own_password(request: HttpRequest, actor: Actor) -> HttpResponse:
    """In place of Django's page, which asks the owner for an old password that they never had."""
    user = cast(User, request.user)
    has_one = user.has_usable_password()
    form = (PasswordChangeForm if has_one else SetPasswordForm)(user, request.POST or None)
    form.fields["new_password1"].help_text = "At least 8 characters, and not a common password."
    if form.is_valid():
        people.set_password(actor, user, form.cleaned_data["new_password1"])
        update_session_auth_hash(request, user)
        messages.success(request, f"You can now sign in as {user.username} with this password.")
        return redirect("admin:password_change")
    title = "Change your password" if has_one else "Set a password"
    return render_page(request, "admin/settings/password.html", title=title, form=form)


def _rights(user: User) -> dict[str, Any]:
    # By group as well, since an inactive person has no role.
    groups = set(user.groups.values_list("name", flat=True))
    role = accounts.role_of(user) or max(
        (role for role in GROUPS if role.name.title() in groups), default=None
    )
    return {
        "group": role and role.value,
        "projects": [grant.project_id for grant in user.project_grants.all()],
    }


def _save(request: HttpRequest, actor: Actor, user: User, typed: dict[str, Any]) -> None:
    if user.pk is None:
        user.set_unusable_password()
    with writing():
        people.save(
            actor, user, role=typed["group"], projects=[project.slug for project in typed["projects"]]
        )
        if typed["new_password"]:
            people.set_password(actor, user, typed["new_password"])
    if typed["new_password"] and user == request.user:
        update_session_auth_hash(request, user)

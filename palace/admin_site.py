from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, path
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from governance import accounts
from governance.actors import Role
from governance.admin_pages import PAGES, actor_of, render_page
from governance.errors import Forbidden, NotFound, PalaceError
from palace.inbox import bulk, decided, decisions, desk  # noqa: F401 (they add their pages)
from palace.navigation import navigation


class SignInForm(AuthenticationForm):
    """Asks for a role, where the admin's own form asks for `is_staff`."""

    def confirm_login_allowed(self, user: Any) -> None:
        try:
            accounts.actor_for(user, "admin")
        except Forbidden as error:
            raise ValidationError(str(error)) from error


class PalaceAdminSite(admin.AdminSite):
    site_header = site_title = "Palace"
    site_url = None
    enable_nav_sidebar = False
    login_form = SignInForm

    def has_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, User) and accounts.role_of(request.user) is not None

    def get_urls(self) -> list[URLResolver | URLPattern]:
        return [
            path("sign-in/<str:secret>/", sign_in, name="sign_in"),
            *(path(page.route, self.admin_view(page.view), name=page.name) for page in PAGES),
            *super().get_urls(),
        ]

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        return super().admin_view(_reporting_refusals(view), cacheable)

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """The navigation takes the place of Django's lists of models."""
        return []

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        context = super().each_context(request)
        if context["has_permission"]:
            actor = actor_of(request)
            context["actor"] = actor
            context["can_review"] = actor.role >= Role.REVIEWER
            context["navigation"] = navigation(actor, request.path)
        return context


def _reporting_refusals(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def reporting(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except (NotFound, Http404):
            return render_page(request, "404.html", status=404)
        except (Forbidden, PermissionDenied) as error:
            return render_page(request, "403.html", status=403, exception=str(error))
        except PalaceError as error:
            if request.method != "POST":
                return render_page(request, "400.html", status=400, exception=str(error))
            messages.error(request, str(error))
            origin = request.headers.get("Referer", "")
            is_ours = url_has_allowed_host_and_scheme(origin, request.get_host())
            return redirect(origin if is_ours else "admin:index")

    return reporting


@never_cache
@require_GET
def sign_in(request: HttpRequest, secret: str) -> HttpResponse:
    if user := accounts.use_sign_in_link(secret):
        login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    elif not request.user.is_authenticated:
        messages.error(request, "That link was already used or has expired. Run `palace login` for another.")
    return redirect("admin:index")

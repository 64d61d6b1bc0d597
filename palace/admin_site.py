from django.contrib import admin, messages
from django.contrib.auth import login
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from governance import accounts


class PalaceAdminSite(admin.AdminSite):
    site_header = site_title = "Palace"
    site_url = None

    def has_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, User) and accounts.role_of(request.user) is not None

    def get_urls(self) -> list[URLResolver | URLPattern]:
        return [path("sign-in/<str:secret>/", sign_in, name="sign_in"), *super().get_urls()]


@never_cache
@require_GET
def sign_in(request: HttpRequest, secret: str) -> HttpResponse:
    if user := accounts.use_sign_in_link(secret):
        login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    elif not request.user.is_authenticated:
        messages.error(request, "That link was already used or has expired. Run `palace login` for another.")
    return redirect("admin:index")

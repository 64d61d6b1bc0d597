from django.contrib import admin
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.urls import include, path
from django.views.generic import RedirectView

from governance.models import State


def health(request: HttpRequest) -> JsonResponse:
    try:
        State.objects.exists()
    except Error:
        return JsonResponse({"status": "database unavailable"}, status=503)
    return JsonResponse({"status": "ok"})


admin.autodiscover()

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/", admin.site.urls),
    path("api/v1/", include("palace.api")),
    path("healthz", health),
    path("healthz/", health),
]

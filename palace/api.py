"""The paths under /api/v1/."""

from django.http import HttpRequest, HttpResponse
from django.urls import include, path, re_path, resolve
from django.views.decorators.csrf import csrf_exempt

from governance.api.base import refuse
from governance.api.mirror import mirror
from governance.api.refusals import Refusal
from governance.errors import NotFound
from palace.tools import TOOLS


@csrf_exempt
def unknown(request: HttpRequest) -> HttpResponse:
    """A missing final slash is forgiven here, since a redirect would lose a POST's body."""
    if not request.path_info.endswith("/"):
        match = resolve(f"{request.path_info}/")
        response: HttpResponse = match.func(request, **match.kwargs)
        return response
    return refuse(Refusal(404, NotFound.code, "There is no such endpoint. /api/v1/docs/ lists them."))


urlpatterns = [
    path("", include("governance.api.urls")),
    path("", include("guidance.api.urls")),
    *(mirror(f"tools/{name}/", tool) for name, tool in TOOLS.items()),
    re_path("", unknown),
]

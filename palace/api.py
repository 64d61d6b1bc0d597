"""The paths under /api/v1/."""

from functools import cache

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path, re_path, resolve
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from django.views.generic import RedirectView, TemplateView

from governance.api.base import refuse
from governance.api.mirror import mirror
from governance.api.refusals import Refusal
from governance.errors import NotFound
from governance.results import Result
from palace.cli import version
from palace.tools import TOOLS


@csrf_exempt
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    """Open to all: it is the same for every palace."""
    return JsonResponse(_openapi())


@cache
def _openapi() -> Result:
    from drf_spectacular.generators import SchemaGenerator

    document: Result = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    document["info"]["version"] = version()
    return document


@csrf_exempt
def unknown(request: HttpRequest) -> HttpResponse:
    """Forgives a missing final slash, and dashes in a tool's name. A redirect would lose a POST's body."""
    slashed = request.path_info.removesuffix("/") + "/"
    for spelling in slashed, slashed.replace("-", "_"):
        if (match := resolve(spelling)).func is not unknown:
            response: HttpResponse = match.func(request, **match.kwargs)
            return response
    return refuse(Refusal(404, NotFound.code, "There is no such endpoint. /api/v1/docs/ lists them."))


urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api-docs")),
    path("docs/", TemplateView.as_view(template_name="api/docs.html"), name="api-docs"),
    path("schema/", schema, name="api-schema"),
    path("", include("governance.api.urls")),
    path("", include("guidance.api.urls")),
    *(mirror(f"tools/{name}/", tool) for name, tool in TOOLS.items()),
    re_path("", unknown),
]

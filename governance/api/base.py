"""What every endpoint shares: the token, JSON in and out, and the shape of a refusal."""

import json
from collections.abc import Mapping
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import HttpResponse
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import APIException
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from governance import bearer
from governance.actors import Actor
from governance.api.refusals import Refusal, encode, refusal_for
from governance.errors import Invalid


class TokenAuthentication(BaseAuthentication):
    """Cookies count for nothing here, so another site's page has no authority to borrow."""

    def authenticate(self, request: Request) -> tuple[None, Actor]:
        return None, bearer.authenticate(request.headers, "rest")


class CompactJSON(JSONRenderer):
    """The same bytes as MCP and `--json` give."""

    def render(self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None) -> bytes:
        return encode(data)


class AlwaysJSON(BaseContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Endpoint(APIView):
    authentication_classes = [TokenAuthentication]
    permission_classes = []  # the services decide
    renderer_classes = [CompactJSON]
    content_negotiation_class = AlwaysJSON
    metadata_class = None

    @property
    def actor(self) -> Actor:
        assert isinstance(self.request.auth, Actor)
        return self.request.auth

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {**super().default_response_headers, "Cache-Control": "no-store"}

    def handle_exception(self, exc: Exception) -> Any:
        if isinstance(exc, APIException):
            return refuse(Refusal(exc.status_code, str(exc.default_code), str(exc.detail)))
        if isinstance(exc, SuspiciousOperation):
            return refuse(
                Refusal(400, Invalid.code, "This request is too large, or has too many parameters.")
            )
        return refuse(refusal_for(exc))


class WhoAmI(Endpoint):
    """Show what this token may do. `projects` is null if it is limited to none."""

    def get(self, request: Request) -> Response:
        actor = self.actor
        return Response(
            {
                "name": actor.name,
                "role": actor.role.name.lower(),
                "project": actor.project or None,
                "projects": None if actor.projects is None else sorted(actor.projects),
            }
        )


def refuse(refusal: Refusal) -> HttpResponse:
    return HttpResponse(refusal.body, status=refusal.status, headers=refusal.headers)


def json_body(request: Request) -> Mapping[str, Any]:
    """Whatever its Content-Type, since `curl -d` labels JSON as a form."""
    try:
        body = json.loads(request.body or b"{}")
    except json.JSONDecodeError as error:
        raise Invalid("body", f"is not valid JSON: {error}.") from None
    except (ValueError, RecursionError):
        raise Invalid("body", "cannot be read. Send one flat JSON object, in UTF-8.") from None
    if not isinstance(body, dict):
        raise Invalid("body", "must be a JSON object, with a key for each argument.")
    return body


def query_arguments(request: Request) -> dict[str, Any]:
    """A repeated parameter is a list."""
    given = {name: values[0] if len(values) == 1 else values for name, values in request.query_params.lists()}
    # DRF's clients ask for JSON this way.
    return {name: value for name, value in given.items() if (name, value) != ("format", "json")}

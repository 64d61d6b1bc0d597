"""Any Tool as an endpoint: POST with a JSON body and, if it only reads, GET with query parameters too."""

from typing import Any

from django.urls import URLPattern, path
from rest_framework.request import Request
from rest_framework.response import Response

from governance.api.base import Endpoint, json_body, query_arguments
from governance.errors import Invalid
from governance.results import Result
from governance.tool import Tool


class ToolEndpoint(Endpoint):
    tool: Any = None  # a Tool, which `as_view` sets

    def get(self, request: Request, **in_path: str) -> Response:
        return Response(self.tool.call(self.actor, _merged(in_path, query_arguments(request))))

    def post(self, request: Request, **in_path: str) -> Response:
        return Response(call_with_body(self, self.tool, **in_path))


def call_with_body(endpoint: Endpoint, tool: Tool, **in_path: str) -> Result:
    endpoint.actor.require(tool.role)
    request = endpoint.request
    return tool.call(endpoint.actor, _merged(in_path, query_arguments(request), json_body(request)))


def mirror(route: str, tool: Tool) -> URLPattern:
    methods = ["post"] if tool.writes else ["get", "post"]
    return path(route, ToolEndpoint.as_view(tool=tool, http_method_names=methods))


def _merged(*sources: Any) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for source in sources:
        for name, value in source.items():
            if arguments.setdefault(name, value) is not value and arguments[name] != value:
                raise Invalid("body", "gives an argument that the address gives differently. Give it once.")
    return arguments

"""Tells drf-spectacular about the endpoints, whose arguments come from Tools and not from serializers."""

import inspect
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from governance.api.listing import Listing
from governance.api.resources import Creating
from governance.results import Result
from governance.tool import Tool

_OBJECT = {"type": "object"}
_REFUSAL = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message", "field"],
            "properties": {
                "code": {"type": "string"},
                "message": {"type": "string"},
                "field": {"type": "string", "nullable": True},
            },
        }
    },
}


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "governance.api.base.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> Result:
        return {"type": "http", "scheme": "bearer", "description": "From `palace token create`."}


class Schema(AutoSchema):
    def get_operation_id(self) -> str:
        words = self.path.removeprefix("/api/v1/").replace("{", "by_").replace("}", "").split("/")
        return "_".join([self.method.lower(), *filter(None, words)])

    def get_description(self) -> str:  # type: ignore[override]
        if self._tool is None:
            return inspect.getdoc(self.view) or ""
        needs = f" Needs a person with the {self._tool.role.name.lower()} role." if self._tool.role else ""
        return f"The tool `{self._tool.name}`. {self._tool.description}{needs}"

    def get_override_parameters(self) -> list[Any]:
        if self.method != "GET" or self._tool is None:
            return []
        schema = self._arguments(self._tool)
        return [
            OpenApiParameter(name, shape, required=name in schema.get("required", ()))
            for name, shape in schema["properties"].items()
        ]

    def get_request_serializer(self) -> Any:
        return {"application/json": self._arguments(self._tool)} if self._tool else None

    def get_response_serializers(self) -> Any:
        responses: dict[Any, Any] = {
            200: OpenApiResponse(_OBJECT, "The result."),
            "default": OpenApiResponse(_REFUSAL, "A refusal, which says what to change."),
        }
        if self.method == "POST" and isinstance(self.view, Creating):
            responses[200] = OpenApiResponse(_OBJECT, "A duplicate: nothing new was stored.")
            responses[201] = OpenApiResponse(_OBJECT, "Stored.")
        return responses

    def _is_list_view(self, serializer: Any = None) -> bool:
        return self.method == "GET" and isinstance(self.view, Listing)

    @property
    def _tool(self) -> Tool | None:
        return None if self._is_list_view() else getattr(self.view, "tool", None)

    def _arguments(self, tool: Tool) -> Result:
        """Those that the path does not give."""
        schema = tool.input_schema()
        properties = {name: it for name, it in schema["properties"].items() if f"{{{name}}}" not in self.path}
        required = [name for name in schema.pop("required", ()) if name in properties]
        return schema | {"properties": properties} | ({"required": required} if required else {})

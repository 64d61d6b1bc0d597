"""Calls tools on the team's server, for a command or a stdio server that has PALACE_TOKEN."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx2
from django.conf import settings

from governance import bearer, scopes
from governance.api.refusals import error_from
from governance.errors import Forbidden, Invalid, Unavailable
from governance.repository import find_repository
from governance.results import Result

CONNECT_SECONDS = 3
ANSWER_SECONDS = 120
# The arguments that hold paths, which only this side can make relative to the repository.
_PATH_ARGUMENTS = ("room", "paths")


class Remote:
    """An agent sends nothing until its first call, so its stdio server can start while the team's is down."""

    def __init__(
        self, *, agent: bool, marker: str, project: str, all_projects: bool, timeout: float | None
    ) -> None:
        self._named_project = project and scopes.slug(project)
        self._repository = find_repository(Path.cwd())
        headers = {"Authorization": f"Bearer {_token()}", "Content-Type": "application/json"}
        if agent:
            headers |= {bearer.MODE_HEADER: "agent", bearer.MARKER_HEADER: quote(marker)}
        if all_projects:
            headers[bearer.ALL_PROJECTS_HEADER] = "true"
        self._http = httpx2.Client(
            base_url=_server(),
            headers=headers,
            timeout=timeout or httpx2.Timeout(ANSWER_SECONDS, connect=CONNECT_SECONDS),
            follow_redirects=False,
        )
        self.is_agent = agent or self._token_rights["role"] == "agent"

    def call(self, name: str, arguments: Mapping[str, Any], *, client: str = "") -> Result:
        paths = {key: self._relative(arguments[key]) for key in _PATH_ARGUMENTS if key in arguments}
        return self._send("POST", f"tools/{name}/", {**arguments, **paths}, project=self.project)

    @cached_property
    def _token_rights(self) -> Result:
        return self._send("GET", "whoami/")

    @cached_property
    def project(self) -> str:
        """The one named; else the token's, if it has only one; else the repository's, if it may see that."""
        if known := self._named_project or self._token_rights["project"]:
            return str(known)
        if self._repository is None:
            return ""
        identity = {"remote": self._repository.remote, "folder": self._repository.folder}
        return str(self._send("POST", "tools/identify_project/", identity)["project"])

    def _relative(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._relative(item) for item in value]
        if isinstance(value, str) and self._repository and Path(value).is_relative_to(self._repository.root):
            return Path(value).relative_to(self._repository.root).as_posix()
        return value

    def _send(self, method: str, path: str, body: Result | None = None, *, project: str = "") -> Result:
        try:
            response = self._http.request(
                method,
                f"api/v1/{path}",
                content=None if body is None else json.dumps(body),
                headers={bearer.PROJECT_HEADER: quote(project)},
            )
        except httpx2.HTTPError as error:
            raise _unavailable(f"could not be reached ({str(error) or type(error).__name__})") from None
        if response.is_redirect:
            raise _unavailable("redirects elsewhere, where the token is not sent. Correct PALACE_URL")
        with suppress(ValueError, LookupError, TypeError):
            if not response.is_success:
                raise error_from(response.status_code, response.json()["error"])
            return dict(response.json())
        raise _unavailable(f"answered with status {response.status_code}, and not as Palace does")


def _token() -> str:
    if not re.fullmatch(r"[!-~]+", settings.PALACE_TOKEN):
        raise Invalid("PALACE_TOKEN", "is not a token. Set it to the text that starts with pal_.")
    return str(settings.PALACE_TOKEN)


def _server() -> str:
    if not settings.PALACE_URL:
        raise Forbidden(
            "PALACE_TOKEN is set, but PALACE_URL is not. Set it to the team server's address, "
            "or unset PALACE_TOKEN to use local data."
        )
    return str(settings.PALACE_URL)


def _unavailable(problem: str) -> Unavailable:
    return Unavailable(f"The Palace server at {settings.PALACE_URL} {problem}.")

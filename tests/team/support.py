"""A running server, and the clients that a team would point at it."""

from functools import cached_property

import httpx2
from mcp.client.streamable_http import streamable_http_client

from tests.installation import mcp_session


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


class Team:
    def __init__(self, installation, url):
        self.installation, self.url = installation, url

    @cached_property
    def human_token(self):
        return self.token("person", "--role", "human")

    @cached_property
    def agent_token(self):
        return self.token("robot")

    def token(self, name, *options):
        return self.installation.json("token", "create", name, *options)["token"]

    def rest(self, token):
        return httpx2.Client(base_url=f"{self.url}/api/v1/", headers=bearer(token), timeout=120)

    def mcp(self, token, query="", headers=None, **client_options):
        http = httpx2.AsyncClient(headers=bearer(token) | (headers or {}), timeout=120)
        return mcp_session(
            streamable_http_client(f"{self.url}/mcp{query}", http_client=http), **client_options
        )

    def publish(self, content, **arguments):
        stored = {"type": "decision", "content": content, **arguments}
        return self.rest(self.human_token).post("tools/store_direct/", json=stored).json()["id"]

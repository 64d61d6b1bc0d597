"""A running server, and the clients that a team would point at it."""

import threading
from contextlib import contextmanager
from functools import cached_property
from http.server import BaseHTTPRequestHandler, HTTPServer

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


def error_of(response):
    return response.status_code, response.json()["error"]["code"]


@contextmanager
def receiver(status=200, **headers):
    """An HTTP server on loopback that answers every request alike, and keeps each one's path and body."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            server.requests.append((self.path, self.rfile.read(int(self.headers.get("Content-Length", 0)))))
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()

        do_GET = do_POST = answer

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server
        finally:
            server.shutdown()

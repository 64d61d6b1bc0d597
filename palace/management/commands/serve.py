import errno
import os
import socket

from django.contrib.auth.models import User
from django.core.management.base import CommandParser
from django.db import connection

from governance.actors import Actor
from governance.errors import Invalid, Unavailable
from palace import addresses, terminal
from palace.management.base import Options, PalaceCommand


class Command(PalaceCommand):
    help = "Serve the admin, REST and MCP."
    prints_data = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="The address to listen on (default 127.0.0.1)"
        )
        parser.add_argument("--port", type=int, default=addresses.PORT, help=f"(default {addresses.PORT})")
        parser.add_argument("--workers", type=int, default=1, help="Processes, about one a core (default 1)")

    def run(self, options: Options) -> None:
        if options["workers"] < 1:
            raise Invalid("--workers", "must be 1 or more.")
        actor = self.actor()
        with _listen(options["host"], options["port"]) as listener:
            addresses.remember(options["host"], listener.getsockname()[1])
            _greet(actor)
            connection.close()
            _serve(listener, options["workers"])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Unavailable(
                f"Port {port} is in use. If Palace is already running, `palace login` prints a link to it. "
                "If not, choose another --port."
            ) from None
        raise Unavailable(f"Cannot listen there: {error}. Choose another --host or --port.") from None


def _serve(listener: socket.socket, workers: int) -> None:
    import uvicorn
    from uvicorn.supervisors import Multiprocess

    config = uvicorn.Config(
        "palace.asgi:application",
        workers=workers,
        lifespan="on",
        ws="none",
        # An access log would hold sign-in links and queries.
        access_log=False,
        log_level="warning",
        server_header=False,
        # Longer than clients and proxies keep an idle connection, so none sends on one as it closes.
        timeout_keep_alive=130,
        timeout_graceful_shutdown=10,
        timeout_worker_healthcheck=60,
    )
    if workers == 1:
        uvicorn.Server(config).run([listener])
    else:
        # Workers start as `python -c`, which would otherwise import from the working directory.
        os.environ["PYTHONSAFEPATH"] = "1"
        Multiprocess(config, [listener]).run()


def _greet(actor: Actor) -> None:
    terminal.say(f"Palace is at {addresses.base_url()}/admin/")
    if User.objects.filter(last_login__isnull=False).exists():
        return
    if actor.is_agent:
        terminal.say(
            f"{actor.agent_marker} is set, so no sign-in link is shown. Run `palace login` yourself."
        )
    else:
        terminal.say(f"Sign in (this link works once): {addresses.sign_in_url(actor)}")

import socket

from django.contrib.auth.models import User
from django.core.management.base import CommandParser

from governance import read_log
from governance.actors import Actor
from governance.search import engine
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

    def run(self, options: Options) -> None:
        import uvicorn

        from palace.asgi import application

        actor = self.actor()
        family = socket.AF_INET6 if ":" in options["host"] else socket.AF_INET
        listener = socket.create_server((options["host"], options["port"]), family=family)
        addresses.remember(*listener.getsockname()[:2])
        _greet(actor)
        engine.warm_up()
        # No access log: it would hold sign-in links.
        config = uvicorn.Config(application, access_log=False, log_level="warning", lifespan="off")
        with read_log.flushing_in_background():
            uvicorn.Server(config).run([listener])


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

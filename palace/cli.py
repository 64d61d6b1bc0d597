"""The `palace` entry point."""

import gc
import io
import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

from palace import overview

_PACKAGE = Path(__file__).resolve().parent


def main(*, django_commands: bool = False) -> None:
    _ignore_working_directory()
    # Input that is not UTF-8 goes on to screening, which says where.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding="utf-8", errors="surrogateescape" if stream is sys.stdin else "backslashreplace"
            )

    typed, *arguments = sys.argv[1:] or ["help"]
    if typed == "help" and arguments and not django_commands:
        typed, arguments = arguments[0], ["--help"]
    name = typed.replace("-", "_")
    _start_django()
    if name in command_names():
        import_module(f"palace.management.commands.{name}").Command().run_from_argv(
            ["palace", typed, *arguments]
        )
    elif django_commands:
        _run_django_command(name)
    elif typed == "--version":
        print(version())
    elif typed in ("help", "--help", "-h"):
        print(overview.text())
    else:
        sys.exit(_unknown(typed))


def command_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules([str(_PACKAGE / "management" / "commands")])]


def version() -> str:
    from importlib import metadata

    return metadata.version("palace-memory")


def _ignore_working_directory() -> None:
    """Palace starts inside other people's repositories, whose code and settings are not its own."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "palace.settings"
    foreign = {Path(entry).resolve() for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep)}
    foreign -= {_PACKAGE.parent}
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() not in foreign]


def _start_django() -> None:
    # Imports make little garbage, and looking for it costs a fifth of the start-up.
    gc.set_threshold(200_000)
    import django
    from django.core.exceptions import ImproperlyConfigured

    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"palace: {error}")


def _run_django_command(name: str) -> None:
    from django.core.management import execute_from_command_line

    from palace import home

    if "migrat" not in name:
        home.ensure_ready()
    execute_from_command_line()


def _unknown(typed: str) -> str:
    from difflib import get_close_matches

    near = get_close_matches(typed, [name.replace("_", "-") for name in command_names()], n=1)
    guess = f" Did you mean {near[0]}?" if near else ""
    hint = " Options go after the command." if typed.startswith("-") else guess
    return f"palace: unknown command {typed!r}.{hint} `palace --help` lists the commands."

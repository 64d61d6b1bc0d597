import json
import os
import threading
from queue import Empty, SimpleQueue
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from governance import read_log
from governance.errors import Unavailable
from palace import access
from palace.clients import context
from palace.management.base import Options, PalaceCommand

TEAM_SECONDS = 1.2
# Long enough to set up a new data folder.
LOCAL_SECONDS = 8.0
LOGGING_SECONDS = 1.0


class Command(PalaceCommand):
    help = (
        "Give Claude Code the binding rules when a session or subagent starts. `palace connect` sets it up."
    )
    prints_data = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("event", type=_event, choices=context.EVENTS)
        parser.add_argument("--project", default="", help="A slug (default: the repository's)")
        parser.add_argument("--team", action="store_true", help="Never use local data, even without a token")

    def handle(self, *args: Any, **options: Any) -> None:
        """Whatever happens, this prints one line and succeeds, in time: the agent is waiting."""
        replies: SimpleQueue[str] = SimpleQueue()
        seconds = TEAM_SECONDS if settings.PALACE_TOKEN else LOCAL_SECONDS
        worker = threading.Thread(target=_answer, args=(options, replies), daemon=True)
        worker.start()
        try:
            print(replies.get(timeout=seconds))
            worker.join(LOGGING_SECONDS)
        except Empty:
            print(_apology(options["event"], f"There was no answer within {seconds:g} s."))


def _event(typed: str) -> str:
    """Claude Code's own name for an event, such as SessionStart, does too."""
    return next((name for name, theirs in context.EVENTS.items() if theirs == typed), typed)


def _answer(options: Options, replies: SimpleQueue[str]) -> None:
    try:
        replies.put(_rules(options))
    except Exception as error:
        replies.put(_apology(options["event"], " ".join(str(error).split())))
    read_log.flush()


def _rules(options: Options) -> str:
    if options["team"] and not settings.PALACE_TOKEN:
        raise Unavailable("PALACE_TOKEN is not set.")
    # By the time of a compaction, the agent may have moved to another folder.
    os.chdir(os.environ.get("CLAUDE_PROJECT_DIR") or ".")
    palace = access.open_access("hook", agent=True, project=options["project"])
    for_person = context.for_person(palace) if options["event"] == "session-start" else ""
    return _reply(options["event"], context.for_agent(palace), for_person)


def _apology(event: str, cause: str) -> str:
    message = f"Palace is unavailable, so the team's rules were not loaded. {cause}"
    return _reply(event, message, message)


def _reply(event: str, for_agent: str, for_person: str) -> str:
    output = {"hookEventName": context.EVENTS[event], "additionalContext": for_agent}
    return json.dumps({"hookSpecificOutput": output} | ({"systemMessage": for_person} if for_person else {}))

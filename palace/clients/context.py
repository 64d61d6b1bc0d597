"""What the hooks deliver: binding rules for the agent, and the state of the queue for the person."""

from bisect import bisect_right
from datetime import datetime

from django.utils.timesince import timesince

from governance.results import Result
from palace import addresses
from palace.access import Access

EVENTS = {"session-start": "SessionStart", "subagent-start": "SubagentStart"}
ACTION = "coding"
# Claude Code shows no more of a hook's context than this, counted in UTF-16 units.
CONTEXT_LIMIT = 10_000

_OPENING = (
    "Palace (the `palace` MCP server) holds this team's approved rules and knowledge. Before a task that is "
    "more than a small edit, call its brief tool with your intent and the paths that you will touch."
)
_ACTIONS_CHARS = 1_500
_NOTES_SHOWN = 20


def for_agent(palace: Access) -> str:
    bundle = palace.call("resolve_action", {"action": ACTION})
    binding = [note for note in bundle["notes"] if note["binding"] and (note["body"] or note["truncated"])]
    unseen = len(binding) > _NOTES_SHOWN or any("instructions/" in path for path in bundle["left_out"])
    more = f"More binding notes did not fit: call resolve_action with action={ACTION}." if unseen else ""
    actions = _actions(palace.call("list_actions", {}))

    def context(note_length: int) -> str:
        notes = [_note(note, note_length) for note in binding[:_NOTES_SHOWN]]
        return "\n\n".join(filter(None, [_OPENING, *notes, more, actions]))

    # All notes are cut to one length, so that a long one cannot crowd out a short one.
    return context(bisect_right(range(1, CONTEXT_LIMIT), CONTEXT_LIMIT, key=lambda n: _units(context(n))))


def for_person(palace: Access) -> str:
    queue = palace.call("queue_summary", {})
    if not queue["pending"]:
        return ""
    age = timesince(datetime.fromisoformat(queue["oldest"]), depth=1).replace("\xa0", " ")
    waiting = "1 proposal waits" if queue["pending"] == 1 else f"{queue['pending']} proposals wait"
    return f"Palace: {waiting} for review (oldest: {age}). {addresses.base_url()}/admin/"


def _note(note: Result, length: int) -> str:
    body = note["body"]
    if len(body) > length:
        # Half a rule can say the opposite of the whole.
        body = body[: body.rfind("\n", 0, length) + 1]
    parts = [f"# Binding rules for {ACTION}, from {note['path']}", body.rstrip()]
    if note["truncated"] or body != note["body"]:
        parts.append(
            f"[Truncated. The rest is binding too: read_note(path={note['path']}, offset={len(body)})]"
        )
    return "\n\n".join(filter(None, parts))


def _actions(listed: Result) -> str:
    if not listed["actions"]:
        return ""
    lines = ["# Actions", "", "Before doing one of these, call resolve_action with its name."]
    room = _ACTIONS_CHARS
    unseen = listed["omitted"]
    for action in listed["actions"]:
        line = f"- {action['id']}: {' '.join(action['description'].split())}".removesuffix(": ")
        if len(line) < room:
            lines.append(line)
            room -= len(line) + 1
        else:
            unseen += 1
    return "\n".join([*lines, f"({unseen} more: call list_actions.)"] if unseen else lines)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2

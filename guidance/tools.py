"""The guidance tools. Every agent loads these descriptions, so each word has to earn its place."""

from enum import StrEnum

from governance.tool import Tool
from guidance import briefing, proposing, resolving
from guidance.paths import LAYERS

_Layer = StrEnum("_Layer", LAYERS)  # type: ignore[misc]
_INTENT = "What you are about to do, in plain words"
_POINTERS = "Paths without bodies"

TOOLS = [
    Tool(
        name="brief",
        service=briefing.brief,
        description="Start a task with this: the action's rules, the rules and records for the paths that "
        "you will touch, and the best records for your intent. Instructions are binding (must), suggestions "
        "are preferences, and project notes precede global ones. Call it once a task, not on every turn.",
        hints={
            "intent": _INTENT,
            "action": "Default: from the intent, else coding",
            "paths": "Repo-relative files or folders",
            "budget": "Characters, up to 24000",
        },
    ),
    Tool(
        name="resolve_action",
        service=resolving.resolve_action,
        description="Get the team's rules for a mode of work. Call it when you enter or switch mode (coding, "
        "pr-review, commit, git), not on every turn: reuse a bundle that you have, and skip tiny edits. "
        "Instructions you must follow; suggestions you prefer; workflows are procedures. Apply project notes "
        "before global ones. An empty body is normal: never invent rules.",
        hints={"action": "An action's id or alias", "intent": _INTENT, "pointers_only": _POINTERS},
    ),
    Tool(
        name="resolve_guidance",
        service=resolving.resolve_guidance,
        description="Get guidance that no action covers, such as planning or a persona: by exact kind or "
        "workflow_id, else by synonym or search on the intent. On a miss, say so and do not invent process.",
        hints={"type": _Layer, "intent": _INTENT, "pointers_only": _POINTERS},
    ),
    Tool(
        name="list_actions",
        service=resolving.list_actions,
        description="List the modes of work that resolve_action knows, with their aliases.",
    ),
    Tool(
        name="list_guidance",
        service=resolving.list_guidance,
        description="List the instructions, suggestions and workflows, without their bodies.",
        hints={"type": _Layer},
    ),
    Tool(
        name="read_note",
        service=resolving.read_note,
        description="Read one guidance note or one section of it, or the rest of a truncated note.",
        hints={"section": "A heading", "offset": "A truncated note's next_offset"},
    ),
    Tool(
        name="upsert_guidance",
        service=proposing.upsert_guidance,
        description="Propose an edit of a guidance note for a person to approve. When the user states a "
        'standing preference ("prefer", "from now on"), log it as a suggestion in the same turn, without '
        "being asked. Use instruction only for what they mean as a binding rule. Mend mistakes by section; "
        "replace rewrites the whole note.",
        hints={
            "type": _Layer,
            "content": "Markdown",
            "kind": "The note's name, such as coding or commit",
            "scope": proposing.UpsertScope,
            "mode": proposing.UpsertMode,
            "section": "The heading to replace, remove or append under",
            "title": "Names a new note",
            "revision": "From read_note; refuses the edit if that text has changed",
        },
        writes=True,
        destructive=True,
    ),
]

"""The notes that an agent without MCP needs, in the order that it needs them."""

from governance import read_log
from governance.actors import Actor
from governance.results import Result
from guidance.library import Library
from guidance.paths import LAYERS
from guidance.shelves import Entry


def export_guidance(actor: Actor, *, project: str = "") -> Result:
    """Whole notes. A workflow that no action lists is for when it is asked for, so it comes with no body."""
    library = Library(actor, project)
    actions = library.registry().actions.values()
    in_actions = {entry.where for action in actions for entry in library.bundle(action)}
    entries = sorted((entry for entry in library.all() if entry.content.body), key=_priority)
    on_request = {entry.where for entry in entries if entry.where.type == "workflow"} - in_actions
    notes = [
        {
            "path": entry.where.path,
            "type": entry.where.type,
            "kind": entry.where.kind,
            "scope": entry.where.scope,
            "description": entry.content.description,
            "paths": list(entry.content.paths),
            "body": None if entry.where in on_request else entry.content.body,
        }
        for entry in entries
    ]
    read_log.log(actor, "export_guidance", project=library.project, returned=[e.where.path for e in entries])
    return {"notes": notes, "problems": [str(problem) for problem in library.problems]}


def _priority(entry: Entry) -> tuple[int, bool, bool]:
    return LAYERS.index(entry.where.type), bool(entry.content.paths), entry.where.kind != "coding"

"""What agents read: an action's bundle, the guidance for a kind or an intent, lists, and single notes."""

from collections.abc import Sequence

from governance import limits, read_log, results, screening
from governance.actors import Actor
from governance.errors import Invalid, NotFound
from governance.results import Result
from guidance import notes, paths
from guidance.library import Library
from guidance.packing import Packer, listed_problems, pointer
from guidance.paths import LAYERS, Layer
from guidance.registry import Action, Registry
from guidance.sections import Outline
from guidance.shelves import Entry

FOLLOW = "Instructions are binding; suggestions are preferences. Project notes come before global ones."
DO_NOT_INVENT = "Do not invent process."
_EMPTY = "An empty note means that the team has set nothing there: do not invent rules for it."
_POINTERS = "Read each note with read_note."
_SEARCHED = "Found by search: check that each applies."
_ACTIONS_NAMED = 20
_DESCRIPTION_CHARS = 300


def resolve_action(
    actor: Actor, *, action: str = "", intent: str = "", project: str = "", pointers_only: bool = False
) -> Result:
    action, intent = screening.query("action", action), screening.query("intent", intent)
    if not action and not intent:
        raise Invalid("action", "is required, unless intent is given. list_actions names the actions.")
    library = Library(actor, project)
    registry = library.registry()
    found = find_action(library, registry, action, intent)
    entries = library.bundle(found) if found else []
    message = _advice(entries, pointers_only) if found else no_such_action(registry)
    result = _pack(library, {"action": found and found.id}, message, entries, pointers_only)
    log(actor, "resolve_action", library, result, query=f"{action} {intent}".strip())
    return result


def resolve_guidance(
    actor: Actor,
    *,
    kind: str = "",
    workflow_id: str = "",
    type: str = "",
    intent: str = "",
    project: str = "",
    pointers_only: bool = False,
) -> Result:
    kind = kind.strip() and paths.clean_name(kind)
    workflow_id = workflow_id.strip() and paths.clean_name(workflow_id, "workflow_id")
    intent = screening.query("intent", intent)
    if not (query := intent or f"{kind} {workflow_id}".strip()):
        raise Invalid("intent", "is required, unless kind or workflow_id is given.")
    layers = (paths.layer_named(type),) if type.strip() else LAYERS if kind or intent else LAYERS[2:]
    library = Library(actor, project)
    remark = ""
    if entries := _exact(library, layers, kind, workflow_id, intent):
        match = "exact"
    elif entries := _by_synonym(library, layers, kind or workflow_id, intent):
        match = "synonym"
    else:
        from guidance import searching

        entries, remark = searching.search(library, layers, query)
        match, remark = ("search", f"{_SEARCHED} {remark}") if entries else ("none", remark)
    advice = _advice(entries, pointers_only) if entries else f"No guidance matches: say so. {DO_NOT_INVENT}"
    result = _pack(library, {"match": match}, f"{advice} {remark}".strip(), entries, pointers_only)
    log(actor, "resolve_guidance", library, result, query=query)
    return result


def list_actions(actor: Actor, *, project: str = "", offset: int = 0) -> Result:
    library = Library(actor, project)
    registry = library.registry()
    library.report_shared_aliases(registry)
    actions = [action.as_json() for action in registry.actions.values()]
    result = _page("actions", actions[screening.offset(offset) :], len(actions), offset, library)
    returned = [action["id"] for action in result["actions"]]
    read_log.log(actor, "list_actions", project=library.project, returned=returned)
    return result


def list_guidance(actor: Actor, *, project: str = "", type: str = "", offset: int = 0) -> Result:
    layers = (paths.layer_named(type),) if type.strip() else LAYERS
    library = Library(actor, project)
    entries = [entry for entry in library.all() if entry.where.type in layers]
    shown = entries[screening.offset(offset) : offset + limits.PAGE_ITEMS]
    library.report_on(shown)
    result = _page("notes", [_listed(entry) for entry in shown], len(entries), offset, library)
    log(actor, "list_guidance", library, result)
    return result


def read_note(actor: Actor, *, path: str, section: str = "", offset: int = 0) -> Result:
    where, offset = notes.locate(actor, path), screening.offset(offset)
    if where.type == "registry":
        raise Invalid("path", "is the registry, not a note. list_actions gives what it holds.")
    library = Library(actor, where.project)
    entries = library.get([where])
    if not entries:
        raise NotFound(" ".join([notes.UNKNOWN_NOTE, *map(str, library.problems)]))
    library.report_on(entries)
    body = entries[0].content.body
    if section := screening.query("section", section):
        outline = Outline(body)
        body = outline.text(outline.section(outline.heading(section)))
    read_log.log(actor, "read_note", project=where.project, target=where.path, returned=[where.path])
    return _part_of_note(entries[0], body, offset, library)


def find_action(library: Library, registry: Registry, name: str, intent: str) -> Action | None:
    if found := registry.actions.get(paths.fold(name)):
        return found
    found = registry.named(name) or registry.mentioned(intent)
    if found:
        library.report_shared_aliases(registry, of=found.id)
    return found


def no_such_action(registry: Registry) -> str:
    named = ", ".join(list(registry.actions)[:_ACTIONS_NAMED]) or "none is registered"
    more = ", … (see list_actions)" if len(registry.actions) > _ACTIONS_NAMED else ""
    return (
        f"No action matches. The actions: {named}{more}. If none fits, try resolve_guidance. {DO_NOT_INVENT}"
    )


def log(actor: Actor, tool: str, library: Library, result: Result, query: str = "") -> None:
    returned = [note["path"] for note in result["notes"]] + [it["id"] for it in result.get("records", ())]
    read_log.log(actor, tool, project=library.project, query=query, returned=returned)


def _exact(
    library: Library, layers: Sequence[Layer], kind: str, workflow_id: str, intent: str
) -> list[Entry]:
    if not kind and not workflow_id and paths.is_name(paths.fold(intent)):
        kind = paths.fold(intent)
    entries = []
    for layer in layers:
        name = (workflow_id or kind) if layer == "workflow" else kind
        entries += library.named(layer, [name] if name else [])
    return entries


def _by_synonym(library: Library, layers: Sequence[Layer], name: str, intent: str) -> list[Entry]:
    action = find_action(library, library.registry(), name, intent)
    return [entry for entry in library.bundle(action) if entry.where.type in layers] if action else []


def _advice(entries: Sequence[Entry], pointers_only: bool) -> str:
    if not any(entry.content.body for entry in entries):
        return _EMPTY if entries else f"This action has no notes. {DO_NOT_INVENT}"
    return f"{FOLLOW} {_POINTERS}" if pointers_only else FOLLOW


def _pack(library: Library, head: Result, message: str, entries: list[Entry], pointers_only: bool) -> Result:
    library.report_on(entries)
    return Packer(head, message, entries, library.problems, pointers_only=pointers_only).pack()


def _listed(entry: Entry) -> Result:
    description = entry.content.description[:_DESCRIPTION_CHARS]
    return pointer(entry) | ({"description": description} if description else {})


def _page(name: str, items: list[Result], total: int, offset: int, library: Library) -> Result:
    message = "" if items else f"No {name} here."
    problems = listed_problems(library.problems)
    return results.page(name, items, total=total, offset=offset, message=message, problems=problems)


def _part_of_note(entry: Entry, body: str, offset: int, library: Library) -> Result:
    def part(length: int) -> Result:
        end = offset + length
        omitted = max(len(body) - end, 0)
        return {
            **pointer(entry),
            "tags": list(entry.content.tags),
            "revision": entry.revision,
            "body": body[offset:end],
            "truncated": bool(omitted),
            "omitted": omitted,
            "next_offset": end if omitted else None,
            "problems": listed_problems(library.problems),
            "message": f"{omitted} more characters: call again with offset={end}." if omitted else "",
        }

    return results.largest_that_fits(part, min(max(len(body) - offset, 0), limits.RESULT_CHARS))

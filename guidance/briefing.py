"""One call for a task: the rules that bind it, and the records that bear on it."""

from collections.abc import Sequence

from governance import finding, limits, recall, rooms, screening
from governance.actors import Actor
from governance.errors import Invalid
from governance.results import Result
from governance.scopes import View
from governance.search import engine
from guidance import resolving
from guidance.library import Library
from guidance.packing import Packer
from guidance.shelves import Entry

DEFAULT_ACTION = "coding"
DEFAULT_BUDGET = 12_000
SMALLEST_BUDGET = 500
MOST_PATHS = 200
_BEST_RECORDS = 8


def brief(
    actor: Actor,
    *,
    intent: str = "",
    action: str = "",
    paths: Sequence[str] = (),
    project: str = "",
    budget: int = DEFAULT_BUDGET,
) -> Result:
    intent, action = screening.query("intent", intent), screening.query("action", action)
    if budget < SMALLEST_BUDGET:
        raise Invalid("budget", f"counts characters, and must be at least {SMALLEST_BUDGET}.")
    if len(paths) > MOST_PATHS:
        raise Invalid("paths", f"has {len(paths):,} items; the limit is {MOST_PATHS}. Name their folders.")
    touched = tuple(
        sorted({rooms.normalise(path, actor.repository, field="paths") for path in paths if path})
    )
    library = Library(actor, project)
    registry = library.registry()
    found = resolving.find_action(library, registry, action, intent)
    if not found and not action:
        # Most tasks are worded without any alias, and their rules must not depend on the wording.
        found = registry.named(DEFAULT_ACTION)
    entries = _notes(library, library.bundle(found) if found else [], touched)
    records, weak = _records(actor, View(frozenset({library.project} - {""}), touched or None), intent)
    remarks = [
        resolving.FOLLOW if entries else f"No rules apply. {resolving.DO_NOT_INVENT}",
        "No action has that name: see list_actions." if action and not found else "",
        "The records are weak matches." if weak else "" if records else "No record applies.",
        engine.notice() if intent else "",
    ]
    packer = Packer(
        {"action": found and found.id}, " ".join(filter(None, remarks)), entries, library.problems
    )
    packer.records, packer.budget = records, min(budget, limits.RESULT_CHARS)
    result = packer.pack()
    resolving.log(actor, "brief", library, result, query=" ".join(filter(None, [intent, action, *touched])))
    return result


def _notes(library: Library, bundle: list[Entry], touched: Sequence[str]) -> list[Entry]:
    """The bundle and the notes whose `paths:` cover a touched path, without the empty ones."""
    scoped = []
    for entry in library.all() if touched else ():
        if entry.content.paths:
            globs, problems = entry.rooms
            library.report(problems)
            if any(not glob or rooms.covers(glob, path) for glob in globs for path in touched):
                scoped.append(entry)
    entries = sorted(dict.fromkeys(bundle + scoped), key=lambda entry: entry.where.type)
    library.report_on(entries)
    return [entry for entry in entries if entry.content.body]


def _records(actor: Actor, view: View, intent: str) -> tuple[list[Result], bool]:
    """The touched rooms' records, those that fit the intent first, and the other best records in between."""
    found = finding.search(actor, view, intent, limit=_BEST_RECORDS) if intent else None
    best = {record.id: recall.excerpt(record, hit.span) for record, hit in found.matches} if found else {}
    in_rooms = list(finding.listing(actor, view).exclude(room="")) if view.paths else []
    in_rooms.sort(key=lambda record: -len(record.room))
    nearby = {record.id: best.get(record.id) or recall.excerpt(record) for record in in_rooms}
    weak = bool(found and found.weak)
    both = {id: shown for id, shown in best.items() if id in nearby}
    return list((both | (nearby | best if weak else best | nearby)).values()), weak and bool(
        best
    ) and not nearby

"""One call for a task: the rules that bind it, and the records that bear on it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models.functions import Length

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
    # The repository's root is in no room, and narrows nothing.
    view = View(frozenset({library.project} - {""}), tuple(filter(None, touched)) or None)
    records = _records(actor, view, intent)
    remarks = [
        resolving.FOLLOW if entries else f"No rules apply. {resolving.DO_NOT_INVENT}",
        "No action has that name: see list_actions." if action and not found else "",
        records.remark,
        engine.notice() if intent else "",
    ]
    result = Packer(
        head={"action": found and found.id},
        message=" ".join(filter(None, remarks)),
        notes=entries,
        problems=library.problems,
        records=records.shown,
        further_records=records.further,
        budget=min(budget, limits.RESULT_CHARS),
    ).pack()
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


class _Records(NamedTuple):
    shown: list[Result]
    further: int  # in the touched rooms, but more than any budget holds
    remark: str


def _records(actor: Actor, view: View, intent: str) -> _Records:
    """The touched rooms' records that fit the intent, the other best ones, then the rest of the rooms'."""
    found = finding.search(actor, view, intent, limit=_BEST_RECORDS) if intent else None
    matches, weak = (found.matches, found.weak) if found else ([], False)
    best = [(record, hit.span) for record, hit in matches]
    in_rooms = finding.listing(actor, view).exclude(room="")
    in_rooms = in_rooms.exclude(id__in=[record.id for record, _ in best]) if view.paths else in_rooms.none()
    # The narrowest room is the one with the longest name. Records of one room stay in the listing's order.
    narrowest_first = in_rooms.order_by(Length("room").desc(), *in_rooms.query.order_by)
    nearby = [recall.excerpt(record) for record in narrowest_first[: limits.PAGE_ITEMS]]
    further = in_rooms.count() - len(nearby) if len(nearby) == limits.PAGE_ITEMS else 0
    both = [recall.excerpt(record, span) for record, span in best if view.paths and record.room]
    others = [recall.excerpt(record, span) for record, span in best if not (view.paths and record.room)]
    shown = both + (nearby + others if weak else others + nearby)
    remark = "Records that match the intent do so weakly." if weak else "" if shown else "No record applies."
    return _Records(shown, further, remark)

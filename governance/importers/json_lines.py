"""Imports JSON Lines whose keys are `store`'s arguments."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from governance import limits, scopes, screening, storing
from governance.actors import Actor
from governance.drafts import Draft
from governance.errors import Conflict, Invalid, NotFound, PalaceError
from governance.importers import outcomes
from governance.importers.outcomes import Outcome
from governance.models import Proposal, Record
from governance.results import Result
from governance.tools import TOOLS

# One batch is one transaction, and other writers wait for it.
BATCH_LINES = 100

_STORE = next(tool for tool in TOOLS if tool.name == "store")


def import_records(
    actor: Actor,
    *,
    lines: Sequence[str],
    source: str,
    project: str = "",
    approve: bool = False,
    dry_run: bool = False,
) -> Result:
    """One item for each line, in order. A bad line fails alone."""
    outcomes.require_authority(actor, approve=approve)
    if len(lines) > BATCH_LINES:
        raise Invalid("lines", f"has {len(lines):,} items; the limit is {BATCH_LINES}. Send them in batches.")
    source = screening.line("source", source, max_chars=limits.EVIDENCE_CHARS)
    project = scopes.project_for(actor, project)
    items: dict[int, Result] = {}
    entries: dict[int, storing.Entry] = {}
    for position, line in enumerate(lines):
        try:
            entries[position] = _check(actor, _parse(line, project), source)
        except PalaceError as error:
            items[position] = outcomes.item(Outcome.FAILED, reason=str(error))
    with outcomes.importing(dry_run):
        earlier = _earlier(list(entries.values()))
        for position, entry in entries.items():
            item = _add(actor, entry, earlier.get(entry.source), approve=approve)
            items[position] = item | {"source": entry.source}
    outcomes.finish([(items[at], entry.draft.text) for at, entry in entries.items()], dry_run=dry_run)
    return {"items": [items[position] for position in range(len(lines))]}


def _parse(line: str, project: str) -> storing.StoreArguments:
    try:
        given = json.loads(line)
    except json.JSONDecodeError as error:
        raise Invalid("JSON", f"{error.msg} at column {error.colno}. Put one object on each line.") from None
    except (ValueError, RecursionError):
        raise Invalid("JSON", "is nested too deeply, or holds too long a number.") from None
    if not isinstance(given, dict):
        raise Invalid("JSON", "must be one object, whose keys are the arguments of store.")
    arguments = _STORE.parse(given)
    if not arguments.get("supersedes"):
        arguments["project"] = arguments.get("project") or project
    return cast(storing.StoreArguments, arguments)


def _check(actor: Actor, given: storing.StoreArguments, source: str) -> storing.Entry:
    try:
        entry = storing.check(actor, given)
    except (Conflict, NotFound):
        # On a second run, the record that this line supersedes is already retired.
        successor = Record.objects.visible_to(actor).filter(predecessors=given["supersedes"].strip().lower())
        if (done := successor.filter(content=given["content"]).first()) is None:
            raise
        entry = storing.Entry(Draft.of(done), None, {})
    # A line has no name but its text, by which it is still known once its record is edited or retired.
    return replace(entry, source=f"{source}#{entry.draft.key[:16]}")


def _earlier(entries: Sequence[storing.Entry]) -> dict[str, Proposal | Record]:
    sources = [entry.source for entry in entries]
    return {
        **{row.source: row for row in Proposal.objects.filter(source__in=sources)},
        **{row.source: row for row in Record.objects.filter(source__in=sources)},
    }


def _add(actor: Actor, entry: storing.Entry, earlier: Proposal | Record | None, *, approve: bool) -> Result:
    if earlier and not (approve and outcomes.is_pending(earlier)):
        return outcomes.unchanged(earlier)
    if earlier and entry.replaces:
        outcomes.withdraw(actor, entry.draft.place.project, entry.source)
    try:
        return outcomes.add(actor, entry, approve=approve)
    except PalaceError as error:
        return outcomes.item(Outcome.FAILED, reason=str(error))

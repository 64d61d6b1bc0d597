import sys
from collections import Counter
from pathlib import Path

from django.core.management.base import CommandParser

from governance import branches, exporting
from governance.errors import Conflict, Forbidden, NotFound
from governance.repository import find_repository
from governance.results import Result, to_json
from governance.verifying import Check, Checkout, State
from palace import terminal
from palace.access import Access
from palace.management.base import Options, PalaceCommand


class Command(PalaceCommand):
    help = (
        "Report the records whose cited code has changed or vanished. "
        "Run by a person on the default branch, it also marks them as stale."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--project", help="Its slug (default: this repository's)")
        parser.add_argument("--default-branch", metavar="NAME", help="Where git does not say which it is")

    def run(self, options: Options) -> None:
        if (repository := find_repository(Path.cwd())) is None:
            raise NotFound("This is not a git repository. Run verify inside the one that the records cite.")
        palace = self.access(options["project"])
        cited = exporting.every_record(lambda after: palace.call("cited_records", {"after": after}))
        records = {record["id"]: record for record in cited}
        checks = Checkout(repository.root).check(list(records.values()))
        branch = options["default_branch"] or branches.default_branch(repository.root)
        if palace.is_agent:
            unmarked = "marking needs a person"
        elif not branch:
            unmarked = "the default branch is not known; name it with --default-branch"
        elif not branches.is_on(repository.root, branch):
            unmarked = f"this is not the default branch, {branch}"
        else:
            unmarked = _mark(palace, records, checks)
        self.report(_result(records, checks, unmarked), options)
        if any(check.is_stale for check in checks):
            sys.exit(1)

    def show(self, result: Result) -> None:
        for each in result["stale"] + result["moved"]:
            to = f" to {each['moved_to']}" if each["moved_to"] else ""
            terminal.say(f"{each['id']}  {each['evidence']} {each['state']}{to}  ({each['title']})")
        counts = ", ".join(f"{count:,} {state}" for state, count in result["counts"].items() if count)
        terminal.say(f"Cited code: {counts}." if counts else "No approved record cites a file here.")
        terminal.say(result["message"])


def _mark(palace: Access, records: dict[str, Result], checks: list[Check]) -> str:
    """Returns why nothing was marked, if so."""
    pins = {id: dict(record["pins"]) for id, record in records.items()}
    for check in checks:
        pins[check.record][check.evidence] = check.next_pin()
    changed = [record for id, record in records.items() if pins[id] != record["pins"]]
    with terminal.progress("Marking", len(changed)) as advance:
        for record in changed:
            given = {"id": record["id"], "version": record["version"], "pins": to_json(pins[record["id"]])}
            try:
                palace.call("mark_record", given)
            except Forbidden:
                return "marking needs a reviewer of this project"
            except Conflict:
                pass  # Edited or retired since it was read; the next run sees it as it is.
            advance(1)
    return ""


def _result(records: dict[str, Result], checks: list[Check], unmarked: str) -> Result:
    def shown(check: Check) -> Result:
        return {
            "id": check.record,
            "title": records[check.record]["title"],
            "evidence": check.evidence,
            "state": check.state.value,
            "moved_to": check.moved_to or None,
        }

    counts = Counter(check.state for check in checks)
    stale = [shown(check) for check in checks if check.is_stale]
    if unmarked:
        message = f"Nothing was marked or pinned: {unmarked}." if stale or counts[State.UNPINNED] else ""
    else:
        pinned = "What was unpinned is now pinned." if counts[State.UNPINNED] else ""
        marked = "Marked as stale: confirm, edit or retire them in the admin." if stale else ""
        message = f"{pinned} {marked}".strip()
    return {
        "stale": stale,
        "moved": [shown(check) for check in checks if check.state is State.MOVED],
        "counts": {state.value: counts[state] for state in State},
        "marked": not unmarked,
        "message": message,
    }

"""Turns the files of a tree into calls of the import operations, which may run on the team's server."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from governance.errors import Conflict, Invalid
from governance.importers import adr_files, outcomes
from governance.importers.adr import Adr
from governance.importers.outcomes import Outcome
from governance.importers.sources import Found, Tree
from governance.importers.statuses import Standing
from governance.results import Result
from governance.working_tree import Outside, Unreadable
from guidance.importers import rule_files, rules


@dataclass(frozen=True)
class Step:
    """One file: what is known of it already and, unless that settles it, the call that imports it."""

    path: PurePosixPath
    known: Result
    tool: str = ""
    arguments: Result = field(default_factory=dict)

    def take(self, call: Callable[[str, Result], Result]) -> Result:
        try:
            result = call(self.tool, self.arguments) if self.tool else {}
        except (Invalid, Conflict) as error:
            # A refused file may hold a secret, in its title too.
            return {"path": str(self.path), **outcomes.item(Outcome.FAILED, reason=str(error))}
        reason = "; ".join(filter(None, [self.known.get("reason"), result.get("reason")]))
        return {"path": str(self.path), **result, **self.known, "reason": reason or None}


def steps(tree: Tree, found: list[Found]) -> list[Step]:
    with_rules = {each.path for each in found if rules.format_of(each.path)}
    others = [each for each in found if each.path not in with_rules and adr_files.is_candidate(tree, each)]
    return [*_rule_steps(tree, sorted(with_rules)), *_decision_steps(tree, others)]


def _rule_steps(tree: Tree, paths: list[PurePosixPath]) -> Iterator[Step]:
    for path, read in rule_files.read_all(tree, paths):
        if isinstance(read, rule_files.RuleFile):
            yield Step(path, {}, "import_rule", read.arguments())
        elif isinstance(read, str):
            # It may have had text of its own when it was last imported.
            yield Step(path, {"reason": read}, "import_rule", {"source": str(path)})
        else:
            yield _settled(path, read)


def _decision_steps(tree: Tree, found: list[Found]) -> Iterator[Step]:
    records: dict[PurePosixPath, Adr] = {}
    for each in found:
        try:
            read = adr_files.read(tree, each)
        except Unreadable as error:
            yield _settled(each.path, error)
            continue
        if isinstance(read, Adr):
            records[each.path] = read
        elif read:
            yield _settled(each.path, read)
    for decision in adr_files.linked(records):
        record = decision.record
        known = {
            "title": record.title,
            "status": record.status or None,
            "successor": decision.successor and str(decision.successor),
            "reason": None if record.standing is Standing.ACCEPTED else decision.verdict,
        }
        yield Step(decision.path, known, "import_decision", decision.arguments(tree))


def _settled(path: PurePosixPath, why: str | Unreadable) -> Step:
    outcome = Outcome.SKIPPED if isinstance(why, str | Outside) else Outcome.FAILED
    return Step(path, outcomes.item(outcome, reason=str(why)))

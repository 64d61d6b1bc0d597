"""Compares the code that records cite with a checkout. It needs no database."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, cast

from governance import evidence, working_tree
from governance.evidence import Citation
from governance.fingerprints import Code, Fingerprint
from governance.results import Result
from governance.working_tree import git

Pin = dict[str, Any]


class State(StrEnum):
    INTACT = "intact"
    MOVED = "moved"
    UNPINNED = "unpinned"
    CHANGED = "changed"
    VANISHED = "vanished"


@dataclass
class Check:
    """One piece of evidence. `found` is the fingerprint of what now stands where it points."""

    record: str
    evidence: str
    pin: Pin
    state: State
    found: Fingerprint | None = None
    moved_to: str = ""

    @property
    def is_stale(self) -> bool:
        return self.state in (State.CHANGED, State.VANISHED)

    def next_pin(self) -> Pin:
        if self.state is State.UNPINNED:
            return dict(self.found or {})
        pinned = {key: value for key, value in self.pin.items() if key not in ("stale", "found")}
        return pinned | {"stale": self.state.value, "found": self.found} if self.is_stale else pinned


class Checkout:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._code = lru_cache(maxsize=256)(lambda path: evidence.read_code(root, root / path))

    def check(self, records: list[Result]) -> list[Check]:
        """Evidence that cites no file, such as a URL or plain words, is left out."""
        cited = [(Citation.parse(entry), entry, record) for record in records for entry in record["evidence"]]
        cited.sort(key=lambda each: each[0].path)
        checks = [check for each in cited if (check := self._check(*each))]
        self._look_elsewhere([check for check in checks if self._may_have_left(check)])
        return checks

    def _check(self, citation: Citation, entry: str, record: Result) -> Check | None:
        code: Code | None = self._code(citation.path)
        pin = record["pins"].get(entry, {})
        check = Check(record["id"], entry, pin, State.CHANGED if code else State.VANISHED)
        check.found = code.fingerprint(citation.span) if code else None
        if "digest" in pin:
            mark = cast(Fingerprint, pin)
            if code and (code.still_holds(mark) if citation.span else code.is_same_file(mark)):
                check.state = State.INTACT
        elif check.found:
            check.state = State.UNPINNED
        elif "stale" not in pin and (entry in record["pins"] or not self._was_there(citation, code)):
            return None
        return check

    def _was_there(self, citation: Citation, code: Code | None) -> bool:
        """Whether evidence that was never pinned named code at all."""
        if code:
            return citation.span is not None
        return citation.path.removeprefix("./") in self._deleted and not (self.root / citation.path).exists()

    def _may_have_left(self, check: Check) -> bool:
        if not check.is_stale or "digest" not in check.pin:
            return False
        citation = Citation.parse(check.evidence)
        code: Code | None = self._code(citation.path)
        if code is None:
            return True
        return citation.span is not None and not code.was_edited_in_place(cast(Fingerprint, check.pin))

    def _look_elsewhere(self, missing: list[Check]) -> None:
        """One pass over the repository serves all of them."""
        by_anchor: dict[int, list[Check]] = {}
        for check in missing:
            by_anchor.setdefault(check.pin["anchor"], []).append(check)
        for path, code in self._every_file() if missing else ():
            for anchor in by_anchor.keys() & set(code.sums):
                for check in by_anchor[anchor]:
                    citation, mark = Citation.parse(check.evidence), cast(Fingerprint, check.pin)
                    is_here = code.has_received(mark) if citation.span else code.is_same_file(mark)
                    if is_here and check.is_stale and path != self.root / citation.path:
                        check.state, check.moved_to = State.MOVED, path.relative_to(self.root).as_posix()

    def _every_file(self) -> Iterator[tuple[Path, Code]]:
        for path in working_tree.files(self.root):
            if not path.is_symlink() and (code := evidence.read_code(self.root, path)):
                yield path, code

    @cached_property
    def _deleted(self) -> set[str]:
        """What the last thousand deleting commits, and the changes not yet committed, took away."""
        options = ("--diff-filter=D", "--name-only", "-z")
        in_history = git(self.root, "log", "--format=", "--max-count=1000", *options)
        return set(f"{in_history}\0{git(self.root, 'diff', 'HEAD', *options)}".split("\0")) - {""}

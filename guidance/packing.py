"""Fits notes and records into one result. Binding notes get the room first, and every cut is named."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from governance import limits, results
from governance.results import Result
from guidance.paths import LAYERS, Layer
from guidance.problems import Problem
from guidance.shelves import Entry

# Each name of something left out, and each problem, may take about this share of the budget.
_CHARS_PER_NAME = 600
_CHARS_PER_PROBLEM = 2_400
_CUT = "Truncated: read the rest of each such note with read_note(path, offset=next_offset)"


def pointer(entry: Entry) -> Result:
    where = entry.where
    return {
        "path": where.path,
        "type": where.type,
        "kind": where.kind,
        "scope": where.scope,
        "binding": where.type == "instruction",
        "title": entry.content.title,
    }


def listed_problems(problems: Sequence[Problem], most: int = 10) -> list[Result]:
    listed = [problem.as_json() for problem in problems[:most]]
    if more := len(problems) - len(listed):
        listed.append(Problem("vault", f"{more} more problems", "`palace doctor` lists them.").as_json())
    return listed


@dataclass
class Packer:
    head: Result
    message: str
    notes: Sequence[Entry]
    problems: Sequence[Problem]
    records: Sequence[Result] | None = None
    further_records: int = 0
    pointers_only: bool = False
    budget: int = limits.RESULT_CHARS
    _counts: dict[str, int] = field(default_factory=dict)
    _lengths: dict[str, int] = field(default_factory=dict)

    def pack(self) -> Result:
        self._counts = {**dict.fromkeys(LAYERS, len(self.notes)), "records": len(self.records or ())}
        self._lengths = dict.fromkeys(LAYERS, self.budget)
        if len(results.to_json(whole := self._render())) <= self.budget:
            return whole
        self._counts = dict.fromkeys(self._counts, 0)
        self._fit_notes("instruction")
        # Records and soft notes are each sure of half the room that is left.
        self._fit_records((self.budget + len(results.to_json(self._render()))) // 2)
        self._fit_notes("suggestion")
        self._fit_notes("workflow")
        self._fit_records(self.budget)
        return self._render()

    def _fit_notes(self, layer: Layer) -> None:
        """All notes of a layer are cut to one length, so that a long one cannot crowd out a short one."""
        self._lengths[layer] = 0
        count = sum(entry.where.type == layer for entry in self.notes)
        self._maximise(partial(self._counts.__setitem__, layer), count, self.budget)
        self._maximise(partial(self._lengths.__setitem__, layer), self.budget, self.budget)

    def _fit_records(self, budget: int) -> None:
        self._maximise(partial(self._counts.__setitem__, "records"), len(self.records or ()), budget)

    def _maximise(self, choose: Callable[[int], None], most: int, budget: int) -> None:
        def build(amount: int) -> Result:
            choose(amount)
            return self._render()

        results.largest_that_fits(build, most, budget)

    def _render(self) -> Result:
        room = dict(self._counts)
        notes, left_out = [], []
        for entry in self.notes:
            room[entry.where.type] -= 1
            if room[entry.where.type] >= 0:
                notes.append(self._note(entry))
            else:
                left_out.append(entry.where.path)
        records = list(self.records or ())
        left_out += [record["id"] for record in records[room["records"] :]]
        omitted = len(left_out) + self.further_records
        return {
            **self.head,
            "notes": notes,
            **({} if self.records is None else {"records": records[: room["records"]]}),
            "omitted": omitted,
            "left_out": left_out[: self.budget // _CHARS_PER_NAME],
            "problems": listed_problems(self.problems, self.budget // _CHARS_PER_PROBLEM),
            "message": " ".join(filter(None, [self.message, *self._cuts(notes, omitted, room)])),
        }

    def _note(self, entry: Entry) -> Result:
        if self.pointers_only:
            return pointer(entry)
        body, length = entry.content.body, self._lengths[entry.where.type]
        if len(body) <= length:
            return pointer(entry) | {"body": body, "truncated": False}
        # Half a rule can say the opposite of the whole, so cut between lines where that wastes little.
        end = body.rfind("\n", max(length - 1_000, 0), length) + 1 or length
        return pointer(entry) | {"body": body[:end], "truncated": True, "next_offset": end}

    def _cuts(self, notes: list[Result], omitted: int, room: dict[str, int]) -> list[str]:
        cuts = []
        if cut := [note for note in notes if note.get("truncated")]:
            cuts.append(f"{_CUT}; it is binding too." if any(note["binding"] for note in cut) else f"{_CUT}.")
        if omitted:
            binding = f", {-room['instruction']} of them binding" if room["instruction"] < 0 else ""
            ways = "read_note or recall" if self.records else "read_note"
            cuts.append(f"{omitted} left out{binding}: fetch them with {ways}.")
        return cuts

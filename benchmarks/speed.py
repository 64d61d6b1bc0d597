"""Speed and memory through stdio, beside mcp-memory-service: `python -m benchmarks.speed --peer COMMAND`."""

import argparse
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from benchmarks import peer
from benchmarks.corpus import queries, short_records
from benchmarks.report import percentile, progress, table
from benchmarks.scratch import PROJECT, Palace, empty_palace, filled_palace
from benchmarks.stdio import Answer, Session

# The servers take turns, so that a busy moment on the machine falls on all of them.
ROUNDS = 5
QUERIES_PER_ROUND = 100
STORES_PER_ROUND = 20
APPROVALS = 20
PEER_RECORDS = 10_000
IMPORTED = 5_000

Search = Callable[[Session, str], Answer]


@dataclass
class Contender:
    name: str
    start: Callable[[], AbstractContextManager[Session]]
    recall: Search
    route: Search
    store: Callable[[Session, dict[str, str]], Answer]
    samples: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def run_round(self, number: int) -> None:
        first, *rest = queries(1 + 2 * QUERIES_PER_ROUND, seed=100 + number)
        new_records = short_records(STORES_PER_ROUND, seed=200 + number)
        with self.start() as session:
            self.recall(session, first)
            self.samples["first answer"].append(session.ms_since_start())
            self.samples["tool list"].append(session.ms_to_tool_list)
            self.samples["tool list size"].append(session.tool_list_bytes / 1000)
            self.samples["recall"] += [self.recall(session, query).ms for query in rest[::2]]
            self.samples["route"] += [self.route(session, query).ms for query in rest[1::2]]
            self.samples["store"] += [self.store(session, record).ms for record in new_records]
            self.samples["memory"].append(session.memory_mb())

    def figure(self, measure: str, rank: int) -> float | str:
        return percentile(self.samples[measure], rank) if self.samples[measure] else ""


ROWS = (
    ("`recall` p50, ms", "recall", 50),
    ("`recall` p95, ms", "recall", 95),
    ("`get_route` p50, ms", "route", 50),
    ("`get_route` p95, ms", "route", 95),
    ("`store` p50, ms", "store", 50),
    ("`store` p95, ms", "store", 95),
    ("`recall` just after an approval, p50, ms", "after approval", 50),
    ("Start to tool list, ms", "tool list", 50),
    ("Start to first answer, ms", "first answer", 50),
    ("Tool list, KB", "tool list size", 50),
    ("Memory, MB", "memory", 100),
    ("Data folder, MB", "disk", 50),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="the `memory` command of mcp-memory-service")
    parser.add_argument("--records", type=int, nargs="+", default=[PEER_RECORDS], help="sizes of palace")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the loaded data between runs")
    options = parser.parse_args()
    with ExitStack() as stack:
        palaces = {
            size: stack.enter_context(filled_palace(size, keep=options.keep)) for size in options.records
        }
        ours = [_palace(palace, size) for size, palace in palaces.items()]
        theirs = None
        if options.peer:
            filled = stack.enter_context(peer.filled_peer(options.peer, PEER_RECORDS, keep=options.keep))
            theirs = Contender(f"Peer, {PEER_RECORDS:,}", filled.mcp, peer.search, peer.search, peer.store)
        for number in range(ROUNDS):
            progress(f"Round {number + 1} of {ROUNDS}")
            for contender in filter(None, [*ours, theirs]):
                contender.run_round(number)
        for contender, palace in zip(ours, palaces.values(), strict=True):
            contender.samples["after approval"] = _recalls_after_approvals(palace)
            contender.samples["disk"] = [sum(file.stat().st_size for file in palace.folder.rglob("*")) / 1e6]
    print(_comparison(ours, theirs))
    print(f"\nImport, start-up and embedding included: {_import_rate():,.0f} short records a second.")


def _palace(palace: Palace, size: int) -> Contender:
    return Contender(
        f"Palace, {size:,}",
        partial(palace.mcp, "--project", PROJECT),
        recall=lambda session, query: _found("records", session.call("recall", query=query)),
        route=lambda session, query: _found("nodes", session.call("get_route", intent=query)),
        store=lambda session, record: session.call("store", **record),
    )


def _found(name: str, answer: Answer) -> Answer:
    if not answer.data[name] or not answer.data["route_version"].startswith("hybrid"):
        raise RuntimeError(f"A miss, or a search without the model, is not worth timing: {answer.text[:500]}")
    return answer


def _recalls_after_approvals(palace: Palace) -> list[float]:
    """Each of these embeds the new record and adds it to the index."""
    times = []
    with palace.mcp("--project", PROJECT, "--mode", "human") as session:
        for record in short_records(APPROVALS, seed=300):
            session.call("approve_proposal", id=session.call("store", **record).data["id"])
            times.append(_found("records", session.call("recall", query=record["title"])).ms)
    return times


def _import_rate() -> float:
    with empty_palace() as palace:
        return IMPORTED / palace.load(short_records(IMPORTED)) * 1000


def _comparison(ours: list[Contender], theirs: Contender | None) -> str:
    header = ["Measure", *(contender.name for contender in ours)]
    rows: list[list[object]] = []
    for label, measure, rank in ROWS:
        figures = [contender.figure(measure, rank) for contender in ours]
        rows.append([label, *figures])
        if theirs:
            own, other = figures[0], theirs.figure(measure, rank)
            is_comparable = isinstance(own, float) and isinstance(other, float)
            rows[-1] += [other, f"{float(other) / float(own):.1f}x" if is_comparable else ""]
    return table([*header, theirs.name, f"Peer / {ours[0].name}"] if theirs else header, rows)


if __name__ == "__main__":
    main()

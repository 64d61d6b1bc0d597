"""Every feature through every interface that offers it, on small and large inputs. The admin has its own.

uv run python -m benchmarks.wide [--records 6000] [--audit-rows 1000000]
"""

import argparse
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import count, cycle
from statistics import median
from time import sleep
from typing import Any

from benchmarks import corpus
from benchmarks.interfaces import Call, interfaces
from benchmarks.load import TeamPalace
from benchmarks.report import progress, table, timed
from benchmarks.scratch import PROJECT, empty_palace

COLUMNS = ("stdio", "HTTP MCP", "REST", "CLI", "Hook")
REPEATS, COMMAND_REPEATS = 15, 3
SMALL = 20
PROJECTS, ROOMS = 200, 2_000
LONG_CHARS = 990_000

Arguments = Callable[[], Mapping[str, Any]]
Row = tuple[str, dict[str, float]]

_facts = iter(corpus.short_records(20_000, seed=3))
_queries = cycle(corpus.queries(1_000))
_numbers = count()


def fact(**others: object) -> dict[str, Any]:
    return {**next(_facts), "project": PROJECT, **others}


def long_text() -> str:
    records = corpus.short_records(5_000, seed=10 + next(_numbers))
    return "".join(f"## Part {n}\n\n- {it['content']}\n\n" for n, it in enumerate(records))[:LONG_CHARS]


def fill(palace: TeamPalace, records: int, *, spread: bool) -> None:
    """When spread, a third are in PROJECT's rooms, and the rest in other projects."""
    rows: list[dict[str, str]] = corpus.short_records(records)
    for number, row in enumerate(rows if spread else ()):
        in_room = {"room": f"src/part{number // 3 % ROOMS}"}
        row |= {"project": f"project-{number % PROJECTS}"} if number % 3 else in_room
    palace.load(rows)
    rule = "Write a test for each fix."
    palace.run("upsert-guidance", "--type", "instruction", "--kind", "coding", "--content", rule)


def lengthen_audit_log(palace: TeamPalace, rows: int) -> None:
    """By copying one real read, since making so many would take an hour."""
    palace.run("recall", "retry failed calls", "--project", PROJECT)
    with closing(sqlite3.connect(palace.folder / "home" / "palace.sqlite3")) as database, database:
        names = database.execute("SELECT name FROM pragma_table_info('governance_auditentry') WHERE NOT pk")
        columns = ", ".join(f'"{name}"' for (name,) in names)
        database.execute(
            "WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ?), "
            "last AS MATERIALIZED (SELECT * FROM governance_auditentry ORDER BY id DESC LIMIT 1) "
            f"INSERT INTO governance_auditentry ({columns}) SELECT {columns} FROM copies, last",
            [rows],
        )


def through_each(
    calls: dict[str, Call], tool: str, arguments: Arguments, repeats: int = REPEATS
) -> dict[str, float]:
    times = {}
    for name, call in calls.items():
        given = [arguments() for _ in range(min(repeats, COMMAND_REPEATS) if name == "CLI" else repeats)]
        times[name] = median(timed(partial(call, tool, each)) for each in given)
    return times


def everyday(palace: TeamPalace, calls: dict[str, Call]) -> Iterator[Row]:
    rest, here, file = calls["REST"], {"project": PROJECT}, "src/part7/app.py"
    record, proposal = rest("store_direct", fact())["id"], rest("store", fact())["id"]
    features: dict[str, Arguments] = {
        "recall, a query": lambda: here | {"query": next(_queries)},
        "recall, in a room": lambda: here | {"query": next(_queries), "room": file},
        "recall, an id": lambda: {"id": record},
        "recall, a page": lambda: here,
        "get_route": lambda: here | {"intent": next(_queries)},
        "brief": lambda: here | {"intent": next(_queries), "paths": [file]},
        "resolve_action": lambda: here | {"action": "coding"},
        "resolve_guidance, a search": lambda: here | {"intent": "calibrate the telescope mirror"},
        "list_actions": lambda: here,
        "list_guidance": lambda: here,
        "read_note": lambda: {"path": "instructions/global/coding.md"},
        "proposal_status": lambda: {"id": proposal},
        "store": fact,
        "flag_record": lambda: {"id": record, "reason": next(_queries)},
        "list_proposals": dict,
        "reject_proposal": lambda: {"id": rest("store", fact())["id"]},
        "approve_proposal": lambda: {"id": rest("store", fact())["id"]},
        "store_direct": fact,
        "upsert_guidance": lambda: here | {"type": "suggestion", "kind": "git", "content": next(_queries)},
    }
    for name, arguments in features.items():
        yield name, through_each(calls, name.partition(",")[0], arguments)
    yield "Session start", {"Hook": _command_ms(palace, "hook", "session-start", "--project", PROJECT)}
    yield "digest", {"CLI": _command_ms(palace, "digest")}


def many_projects(calls: dict[str, Call]) -> Iterator[Row]:
    projects = cycle(f"project-{number}" for number in range(PROJECTS))

    def arguments() -> dict[str, str]:
        return {"project": next(projects), "query": next(_queries)}

    # REST and HTTP MCP share one process, and a command is always the first.
    servers = {name: calls[name] for name in ("stdio", "REST")}
    yield "recall, first in a project", through_each(servers, "recall", arguments, PROJECTS)
    yield f"recall, {PROJECTS} projects in turn", through_each(calls, "recall", arguments, PROJECTS)


def long_texts(calls: dict[str, Call]) -> Iterator[Row]:
    """Last, since the server goes on to embed them."""
    rest, here = calls["REST"], {"project": "long"}
    yield "store", through_each(calls, "store", lambda: fact(content=long_text(), **here), 1)
    rest("recall", here | {"query": next(_queries)})
    record = rest("store_direct", fact(content=long_text(), **here))["id"]
    with ThreadPoolExecutor() as threads:
        first = threads.submit(timed, lambda: rest("recall", here | {"query": "retry failed calls"}))
        sleep(0.5)
        other = timed(lambda: rest("recall", {"project": PROJECT, "query": next(_queries)}))
    yield "recall, the moment it is approved", {"REST": first.result()}
    yield "recall in another project meanwhile", {"REST": other}
    yield "recall, a query", through_each(calls, "recall", lambda: here | {"query": next(_queries)})
    yield "recall, an id", through_each(calls, "recall", lambda: {"id": record})
    note = here | {"type": "workflow", "kind": "handbook"}
    path = rest("upsert_guidance", note | {"mode": "replace", "content": long_text()})["path"]
    yield "read_note", through_each(calls, "read_note", lambda: {"path": path})
    section = {"section": "Part 2000"}
    yield "read_note, a section", through_each(calls, "read_note", lambda: section | {"path": path}, 1)
    edit = note | section | {"mode": "replace_section"}
    times = through_each(calls, "upsert_guidance", lambda: edit | {"content": next(_queries)}, 1)
    yield "upsert_guidance, a section", times


def _command_ms(palace: TeamPalace, *arguments: str) -> float:
    return median(timed(lambda: palace.run(*arguments)) for _ in range(COMMAND_REPEATS))


def measure(records: int, audit_rows: int) -> Iterator[tuple[str, Row]]:
    for size in ("Small", "Large"):
        with empty_palace() as empty:
            progress(f"{size} palace")
            palace = TeamPalace(empty.folder, database="")
            fill(palace, records if size == "Large" else SMALL, spread=size == "Large")
            if size == "Large":
                lengthen_audit_log(palace, audit_rows)
            with interfaces(palace) as calls:
                yield from ((size, row) for row in everyday(palace, calls))
                if size == "Large":
                    yield from ((size, row) for row in many_projects(calls))
                    yield from (("1 MB", row) for row in long_texts(calls))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=6_000)
    parser.add_argument("--audit-rows", type=int, default=1_000_000)
    options = parser.parse_args()
    rows = [
        [name, size, *(times.get(column, "") for column in COLUMNS)]
        for size, (name, times) in measure(options.records, options.audit_rows)
    ]
    print(table(["Median, ms", "Input", *COLUMNS], rows))
    print(
        f"\nSmall: {SMALL} records. Large: {options.records:,} records in {PROJECTS + 1} projects and "
        f"{min(ROOMS, options.records // 3):,} rooms, and {options.audit_rows:,} audit rows. "
        "1 MB: one record or note of that size, in the large palace."
    )


if __name__ == "__main__":
    main()

"""How long the admin's pages take over HTTP, in a small palace and in a very large one, and a purge.

uv run python -m benchmarks.admin [--records 100000] [--keep FOLDER]
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

import httpx2

from benchmarks.large_palace import AUDIT_ROWS_PER_RECORD, PROJECTS
from benchmarks.report import progress, table, timed
from benchmarks.scratch import COMMAND, Palace, empty_palace, fill_once

SMALL = 1_000
REPEATS = 7
SECRET = "Tangerine-Walrus-4711"


def pages(records: int, record_page: str) -> dict[str, str]:
    long_ago = datetime.now(UTC).date() - timedelta(days=80)
    return {
        "Knowledge": "knowledge/",
        "Knowledge, one type and project": f"knowledge/learnings/?project={PROJECTS[0]}",
        "Knowledge, last page": f"knowledge/?page={records}",
        "A record": record_page,
        "Stale records": "knowledge/stale/",
        "Never recalled": "knowledge/never-recalled/",
        "Health": "health/",
        "Unanswered questions": "health/questions/",
        "Audit log": "audit/",
        "Audit log, oldest page": "audit/?before=60",
        "Audit log, misses": "audit/?show=misses",
        "Audit log, one project's changes": f"audit/?show=changes&project={PROJECTS[0]}",
        "Audit log, until 80 days ago": f"audit/?until={long_ago}",
        "Audit log, a name that never occurs": "audit/?actor=nobody",
        "Projects": "projects/",
    }


@contextmanager
def signed_in(palace: Palace) -> Iterator[httpx2.Client]:
    # No page here searches, and the model would load in the background while they are timed.
    environment = palace.environment | {"PALACE_MODEL": "none"}
    command = [COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment, cwd=palace.folder, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            server.stdout.readline()
            link = json.loads(palace.run("login", "--json"))["url"]
            with httpx2.Client(
                base_url=link.partition("sign-in/")[0], timeout=120, trust_env=False
            ) as client:
                client.get(link)
                yield client
        finally:
            server.terminate()


def measure(records: int, keep: Path | None) -> dict[str, float]:
    with empty_palace() as palace:

        def fill() -> None:
            progress(f"Inserting {records:,} records")
            filler = [sys.executable, "-m", "benchmarks.large_palace", str(records)]
            subprocess.run(filler, env=palace.environment, check=True)

        fill_once(palace.folder, keep and keep / f"admin-{records}", fill)
        with signed_in(palace) as client:
            record_page = re.findall(r"knowledge/record/\w+/", client.get("knowledge/").text)[0]
            times = {name: _median_ms(client, path) for name, path in pages(records, record_page).items()}
        palace.run("store-direct", "--type", "learning", "--content", f"The key is {SECRET}")
        return times | {"`palace purge`, once": timed(lambda: palace.run("purge", stdin=SECRET))}


def _median_ms(client: httpx2.Client, path: str) -> float:
    return median(timed(lambda: client.get(path).raise_for_status()) for _ in range(REPEATS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="A folder in which to keep the filled palaces between runs")
    options = parser.parse_args()
    sizes = (SMALL, options.records)
    results = [measure(size, options.keep) for size in sizes]
    header = [f"{size:,} records, {size * AUDIT_ROWS_PER_RECORD:,} audit rows (ms)" for size in sizes]
    print(table(["Median", *header], [[name, *(result[name] for result in results)] for name in results[0]]))


if __name__ == "__main__":
    main()

"""A team server under load: agents that never pause, each with its own token, at 90% reads.

The agents, the server and PostgreSQL share this machine. The agents use plain `http.client`, since an
SDK's client would take as much processor time as the server.
"""

import argparse
import json
import random
import re
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any, NamedTuple

from benchmarks import corpus, report, scratch
from benchmarks.postgres import scratch_postgres

# Calls in a hundred.
MIX = {"recall": 50, "get_route": 20, "recall by id": 10, "resolve_action": 10, "store": 10}
WARM_UP_SECONDS = 5


@dataclass(frozen=True)
class TeamPalace(scratch.Palace):
    database: str

    @property
    def environment(self) -> dict[str, str]:
        return {**super().environment, "PALACE_DATABASE_URL": self.database}

    @contextmanager
    def serve(self, workers: int) -> Iterator[str]:
        """Yields its host and port."""
        command = [scratch.COMMAND, "serve", "--port", "0", "--workers", str(workers)]
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            try:
                yield re.findall(r"//([^/]+)", server.stdout.readline())[0]
            finally:
                server.terminate()


class Sample(NamedTuple):
    kind: str
    ms: float
    failed: bool


class Agent:
    def __init__(self, number: int, token: str) -> None:
        self.chance = random.Random(number)
        self.queries = corpus.queries(1_000, seed=100 + number)
        self.facts = iter(corpus.short_records(2_000, seed=100 + number))
        self.recalled: list[str] = []
        self.stored: set[str] = set()
        self.headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": "2025-11-25",
        }

    def work(self, server: str, interface: str, until: float) -> list[Sample]:
        samples = []
        with closing(HTTPConnection(server, timeout=300)) as connection:
            while (start := time.perf_counter()) < until:
                [kind] = self.chance.choices(list(MIX), list(MIX.values())) if self.recalled else ["recall"]
                result = self._send(connection, interface, kind.split()[0], self._arguments(kind))
                samples.append(Sample(kind, (time.perf_counter() - start) * 1000, result is None))
                if result and kind == "store":
                    self.stored.add(result["id"])
                elif result and result.get("records"):
                    self.recalled = [record["id"] for record in result["records"]]
        return samples

    def _arguments(self, kind: str) -> dict[str, str]:
        if kind == "store":
            return next(self.facts)
        if kind == "recall by id":
            return {"id": self.chance.choice(self.recalled)}
        if kind == "resolve_action":
            return {"action": "coding"}
        return {"query" if kind == "recall" else "intent": self.chance.choice(self.queries)}

    def _send(self, connection: HTTPConnection, interface: str, tool: str, arguments: Any) -> Any:
        """The tool's result, or None for an error."""
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
        if interface == "MCP":
            path, body = "/mcp", call | {"params": {"name": tool, "arguments": arguments}}
        else:
            path, body = f"/api/v1/tools/{tool}/", arguments
        connection.request("POST", path, json.dumps(body).encode(), self.headers)
        response = connection.getresponse()
        answer = json.load(response)
        if response.status != 200:
            return None
        return answer.get("result", {}).get("structuredContent") if interface == "MCP" else answer


def drive(agents: list[Agent], server: str, interface: str, seconds: float) -> tuple[list[Sample], float]:
    """The samples, and the seconds that they took."""
    start = time.perf_counter()
    with ThreadPoolExecutor(len(agents)) as threads:
        batches = list(threads.map(lambda agent: agent.work(server, interface, start + seconds), agents))
    return [sample for batch in batches for sample in batch], time.perf_counter() - start


def measure(
    palace: TeamPalace, agents: list[Agent], server: str, interface: str, seconds: int
) -> list[object]:
    report.progress(f"Loading {interface}")
    warming, _ = drive(agents, server, interface, WARM_UP_SECONDS)
    samples, took = drive(agents, server, interface, seconds)
    queued = {proposal["id"] for proposal in json.loads(palace.run("proposals", "--json"))["proposals"]}
    reads = [sample.ms for sample in samples if sample.kind != "store"]
    writes = [sample.ms for sample in samples if sample.kind == "store"]
    return [
        interface,
        len(samples) / took,
        *(report.percentile(timings, rank) for timings in (reads, writes) for rank in (50, 95)),
        len(samples),
        sum(sample.failed for sample in [*warming, *samples]),
        sum(len(agent.stored - queued) for agent in agents),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"records": 10_000, "agents": 50, "workers": 2, "seconds": 20}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--sqlite", action="store_true", help="Instead of a throw-away PostgreSQL")
    options = parser.parse_args()

    with ExitStack() as stack:
        database = "" if options.sqlite else stack.enter_context(scratch_postgres())
        palace = TeamPalace(stack.enter_context(scratch.empty_palace()).folder, database)
        report.progress(f"Importing {options.records:,} records, and making {options.agents} tokens")
        palace.load(corpus.short_records(options.records))
        create = ("token", "create", "agent", "--project", scratch.PROJECT, "--json")
        agents = [Agent(n, json.loads(palace.run(*create))["token"]) for n in range(options.agents)]
        server = stack.enter_context(palace.serve(options.workers))
        # The first answers wait for the model and the index.
        drive(agents, server, "REST", WARM_UP_SECONDS)
        rows = [measure(palace, agents, server, interface, options.seconds) for interface in ("REST", "MCP")]

    timings = ["Read p50, ms", "Read p95, ms", "Write p50, ms", "Write p95, ms"]
    print(
        report.table(["Interface", "Requests a second", *timings, "Requests", "Errors", "Lost writes"], rows)
    )


if __name__ == "__main__":
    main()

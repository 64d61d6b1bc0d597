"""Kills servers amid stores, approvals and vault writes, then looks for all that they acknowledged.

uv run python -m benchmarks.kills [--kills N] [--seed N] [--database-url URL_OF_AN_EMPTY_DATABASE]
"""

import argparse
import json
import os
import random
import sqlite3
import subprocess
import threading
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from benchmarks import killable, report
from benchmarks.scratch import COMMAND, empty_palace

SERVERS_AT_ONCE = 2
KILLS_PER_NOTE = 10


@dataclass
class Ledger:
    """What the servers acknowledged."""

    stored: dict[str, str] = field(default_factory=dict)
    approved: list[str] = field(default_factory=list)
    appended: list[tuple[str, str]] = field(default_factory=list)
    killed_during: list[str] = field(default_factory=list)


@dataclass
class Trial:
    environment: dict[str, str]
    folder: Path
    ledger: Ledger = field(default_factory=Ledger)

    def run(self, kills: int, seed: int) -> None:
        os.environ.clear()
        os.environ.update(self.environment)
        with ThreadPoolExecutor(SERVERS_AT_ONCE) as servers:
            list(servers.map(self._one_life, range(kills), [seed] * kills))

    def faults(self) -> list[str]:
        """What is missing or half done, seen through `doctor`, a backup and the vault's files."""
        checks = json.loads(self._palace("doctor", "--json"))["checks"]
        faults = [check["message"] for check in checks if check["status"] == "problem"]
        self._palace("backup", "after.palace")
        with zipfile.ZipFile(self.folder / "after.palace") as backup:
            file = backup.extract("palace.sqlite3", self.folder / "after")
        with closing(sqlite3.connect(file)) as database:
            return [*faults, *self._in_knowledge(database), *self._in_notes(database)]

    def _palace(self, *arguments: str) -> bytes:
        command = [COMMAND, *arguments]
        return subprocess.run(command, env=self.environment, cwd=self.folder, stdout=subprocess.PIPE).stdout

    def _one_life(self, number: int, seed: int) -> None:
        chance = random.Random(f"{seed}-{number}")
        with killable.started("--mode", "human", "--project", "kills") as server:
            # The first calls mostly fill caches. The next ones show how long a call takes on this machine.
            self._round(server, number, "first")
            seconds = report.timed(lambda: self._round(server, number, "second")) / 1000
            threading.Timer(chance.uniform(0, 2 * seconds), server.kill).start()
            try:
                self._work(server, number, chance)
            except killable.Killed as during:
                self.ledger.killed_during.append(str(during))
        if number % 50 == 49:
            report.progress(f"{number + 1} kills")

    def _round(self, server: killable.Server, number: int, name: str) -> None:
        self._decide(server, f"Fact {number}.{name}", approve=True)
        self._append(server, f"Rule {number}.{name}", number)

    def _work(self, server: killable.Server, number: int, chance: random.Random) -> None:
        for step in count():
            if chance.random() < 0.5:
                self._decide(server, f"Fact {number}.{step}", approve=chance.random() < 0.8)
            else:
                self._append(server, f"Rule {number}.{step}", number)

    def _decide(self, server: killable.Server, text: str, *, approve: bool) -> None:
        id = server.call("store", type="learning", content=text)["id"]
        self.ledger.stored[id] = text
        if approve:
            server.call("approve_proposal", id=id)
            self.ledger.approved.append(id)

    def _append(self, server: killable.Server, text: str, number: int) -> None:
        note = {"type": "instruction", "scope": "global", "kind": f"kills-{number // KILLS_PER_NOTE}"}
        path = server.call("upsert_guidance", content=text, mode="append", **note)["path"]
        self.ledger.appended.append((path, text))

    def _in_knowledge(self, database: sqlite3.Connection) -> list[str]:
        stored = dict(database.execute("SELECT id, content FROM governance_proposal WHERE type = 'learning'"))
        approved = database.execute("SELECT id, target_id FROM governance_proposal WHERE status = 'approved'")
        targets = {id: target for id, target in approved if id in stored}
        live = dict(
            database.execute("SELECT id, content FROM governance_record WHERE authority = 'approved'")
        )
        audited = set(database.execute("SELECT action, target FROM governance_auditentry"))
        events = [("proposal.submit", id) for id in stored] + [("proposal.approve", id) for id in targets]
        return [
            *(f"lost store {id}" for id, text in self.ledger.stored.items() if stored.get(id) != text),
            *(f"lost approval {id}" for id in self.ledger.approved if id not in targets),
            *(f"{id} made no record" for id, target in targets.items() if live.get(target) != stored[id]),
            *(f"{id} was never approved" for id in live.keys() - targets.values()),
            *(f"{action} {id} is not audited" for action, id in events if (action, id) not in audited),
        ]

    def _in_notes(self, database: sqlite3.Connection) -> list[str]:
        vault = Path(self.environment["PALACE_HOME"], "vault")
        notes = dict(database.execute("SELECT path, text FROM guidance_note"))
        lines = Counter((path, line) for path, text in notes.items() for line in text.splitlines())
        files = {file.relative_to(vault).as_posix(): file.read_text() for file in vault.rglob("*.md")}
        invented = database.execute(
            "SELECT id FROM guidance_revision WHERE source = 'vault-file' OR conflict"
        )
        return [
            *(f"{line} is there {lines[line]} times" for line in self.ledger.appended if lines[line] != 1),
            *(f"the file {path} differs from its note" for path in notes if files.get(path) != notes[path]),
            *(f"revision {id} passes for a person's edit" for (id,) in invented),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--database-url", default="")
    options = parser.parse_args()
    with empty_palace() as palace:
        chosen = {"PALACE_MODEL": "none", "PALACE_DATABASE_URL": options.database_url}
        trial = Trial(palace.environment | chosen, palace.folder)
        trial.run(options.kills, options.seed)
        faults, ledger = trial.faults(), trial.ledger
        stray = [file.name for file in (palace.folder / "home" / "vault").rglob(".*")]
    killed = Counter(ledger.killed_during)
    acknowledged = {
        "store": ledger.stored,
        "approve_proposal": ledger.approved,
        "upsert_guidance": ledger.appended,
    }
    rows = [[tool, str(killed[tool]), str(len(done))] for tool, done in acknowledged.items()]
    print(report.table(["Call", "Killed during it", "Acknowledged"], rows))
    print(f"\n{killed.total()} kills, {len(faults)} faults, {len(stray)} temporary files left in the vault.")
    raise SystemExit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()

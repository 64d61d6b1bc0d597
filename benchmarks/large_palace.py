"""Fills PALACE_HOME with the rows of a long-lived palace of N records, by bulk insert.

Nothing is embedded, so this suits pages that do not search.
"""

import os
import random
import sys
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

import django

from benchmarks.corpus import queries, short_records

PROJECTS = [f"project-{number}" for number in range(20)]
AGENTS = [f"agent:client-{number}" for number in range(12)]
AUDIT_ROWS_PER_RECORD = 10
PENDING_SHARE, RECALLED_SHARE, MISSED_SHARE, STALE_SHARE = 0.05, 0.6, 0.05, 0.002
_BATCH = 5_000


def fill(total: int) -> None:
    from django.db import transaction
    from django.utils import timezone

    from governance import models
    from palace import home

    home.ensure_ready()
    chance, now = random.Random(1), timezone.now()
    rows = list(_knowledge(round(total * (1 + PENDING_SHARE)), chance, now))
    records = {f"dec_{chance.getrandbits(48):012x}": row for row in rows[:total]}
    with transaction.atomic():
        _insert(models.Project, ({"slug": slug} for slug in PROJECTS))
        _insert(models.Record, _records(records, chance))
        _insert(models.RecordVersion, (_version(id, row) for id, row in records.items()))
        _insert(models.Proposal, _proposals(rows, total, chance))
        recalled = chance.sample(list(records), round(total * RECALLED_SHARE))
        _insert(
            models.Usage,
            ({"target": id, "reads": chance.randrange(500), "last_read_at": now} for id in recalled),
        )
        _insert(models.AuditEntry, _audit(records, recalled, chance, now))


def _insert(model: Any, rows: Iterable[dict[str, Any]]) -> None:
    made = (model(**row) for row in rows)
    while batch := list(islice(made, _BATCH)):
        model.objects.bulk_create(batch)


def _knowledge(total: int, chance: random.Random, now: datetime) -> Iterator[dict[str, Any]]:
    for number, record in enumerate(short_records(total)):
        yield record | {
            "scope": "project",
            "project": chance.choice(PROJECTS),
            "proposer": chance.choice(AGENTS),
            "created_at": now - timedelta(days=365 * (1 - number / total)),
        }


def _records(records: dict[str, dict[str, Any]], chance: random.Random) -> Iterator[dict[str, Any]]:
    for change, (id, row) in enumerate(records.items(), start=1):
        own = {"id": id, "dedupe_key": id, "change": change, "stale": chance.random() < STALE_SHARE}
        yield row | own | {"authority": "approved", "approved_by": "owner"}


def _version(id: str, row: dict[str, Any]) -> dict[str, Any]:
    fields = {name: row[name] for name in ("type", "title", "content", "scope", "project")}
    return {"record_id": id, "number": 1, "author": "owner", "fields": fields}


def _proposals(rows: list[dict[str, Any]], decided: int, chance: random.Random) -> Iterator[dict[str, Any]]:
    for number, row in enumerate(rows):
        decision = {"status": "approved", "reviewed_at": row["created_at"] + timedelta(hours=5)}
        yield row | {"id": f"prop_{chance.getrandbits(64):016x}"} | (decision if number < decided else {})


def _audit(
    records: dict[str, dict[str, Any]], recalled: list[str], chance: random.Random, now: datetime
) -> Iterator[dict[str, Any]]:
    asked = queries(2_000)
    for number, (id, row) in enumerate(records.items()):
        at = now - timedelta(days=89 * (1 - number / len(records)))
        change = {"action": "record.create", "target": id, "after": _version(id, row)["fields"]}
        yield change | {"at": at, "actor": "owner", "interface": "admin", "project": row["project"]}
        for _ in range(AUDIT_ROWS_PER_RECORD - 1):
            missed = chance.random() < MISSED_SHARE
            returned = [] if missed else chance.choices(recalled, k=5)
            read = {
                "action": "read.recall",
                "query": chance.choice(asked),
                "returned": returned,
                "missed": missed,
            }
            yield read | {
                "at": at,
                "actor": chance.choice(AGENTS),
                "interface": "mcp",
                "project": chance.choice(PROJECTS),
            }


if __name__ == "__main__":
    if "PALACE_HOME" not in os.environ:
        sys.exit("Set PALACE_HOME to a scratch folder.")
    os.environ["DJANGO_SETTINGS_MODULE"] = "palace.settings"
    django.setup()
    fill(int(sys.argv[1]))

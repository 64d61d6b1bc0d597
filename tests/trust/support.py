import json
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

MANAGE = Path(__file__).parents[2] / "manage.py"


def manage(installation, *arguments):
    subprocess.run(
        [sys.executable, MANAGE, *arguments], env=installation.env, check=True, capture_output=True
    )


def sql(installation, statement):
    with closing(sqlite3.connect(installation.home / "palace.sqlite3", isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def rows(installation):
    """Every table of a SQLite palace, read without Palace. PostgreSQL reorders the keys of JSON."""
    tables = sql(installation, "SELECT name FROM sqlite_master WHERE type = 'table'")
    return {
        name: {tuple(map(_in_order, row)) for row in sql(installation, f'SELECT * FROM "{name}"')}
        for (name,) in tables
    }


def files(folder):
    return {file.relative_to(folder): file.is_file() and file.read_bytes() for file in folder.rglob("*")}


def findings(installation, status="problem", **options):
    """What `doctor` says with this status, by check."""
    checks = installation.json("doctor", check=False, **options)["checks"]
    return {it["check"]: f"{it['message']} {it['fix']}" for it in checks if it["status"] == status}


def _in_order(value):
    with suppress(ValueError):
        if isinstance(value, str) and value.startswith(("{", "[")):
            return json.dumps(json.loads(value), sort_keys=True)
    return value

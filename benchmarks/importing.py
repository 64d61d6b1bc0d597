"""Times `palace import`, `export` and `verify` as whole commands: python -m benchmarks.importing"""

import argparse
import json
import subprocess
from pathlib import Path

from benchmarks import report, scratch
from benchmarks.corpus import short_records

DECISIONS = 200
CITATIONS = 500
FILES = 2_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=5_000, help="How many JSON Lines to import")
    records = parser.parse_args().records
    rows = [*_json_lines(records), *_repository()]
    shown = [
        (name, f"{count:,}", f"{ms / 1000:.2f}", f"{count / ms * 1000:,.0f}") for name, count, ms in rows
    ]
    print(report.table(["Command", "Items", "Seconds", "Items a second"], shown))


def _json_lines(count: int) -> list[tuple[str, int, float]]:
    with scratch.empty_palace() as palace:
        _write(palace.folder / "a.jsonl", "".join(f"{json.dumps(each)}\n" for each in short_records(count)))
        # The first run sets up the data folder and may fetch the model, which is not the import's time.
        palace.load(short_records(1, seed=2))
        commands = {
            "import JSON Lines --dry-run": "import a.jsonl --project bench --approve --dry-run",
            "import JSON Lines --approve, with embedding": "import a.jsonl --project bench --approve",
            "import the same JSON Lines again": "import a.jsonl --project bench --approve",
            "export jsonl": "export jsonl",
            "export markdown": "export markdown",
        }
        return [(name, count, _timed(palace, command)) for name, command in commands.items()]


def _repository() -> list[tuple[str, int, float]]:
    with scratch.empty_palace() as palace:
        root = palace.folder
        _fill_repository(root)
        citing = short_records(CITATIONS, seed=3)
        palace.load({**each, "evidence": [f"src/{n}.py:10-20"]} for n, each in enumerate(citing))
        rows = [
            ("import decision records of 5 KB --approve", DECISIONS, _timed(palace, "import . --approve")),
            ("import the same repository again", DECISIONS, _timed(palace, "import . --approve")),
            ("verify, nothing changed", CITATIONS, _timed(palace, "verify --project bench")),
        ]
        (root / "src").rename(root / "lib")
        rows.append(
            (f"verify, all moved among {FILES:,} files", CITATIONS, _timed(palace, "verify --project bench"))
        )
        return [*rows, ("export agents-md", 1, _timed(palace, "export agents-md"))]


def _fill_repository(root: Path) -> None:
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", str(root)], check=True)
    _write(root / ".gitignore", "home/\n")
    for number in range(FILES):
        _write(root / f"src/{number}.py", "".join(f"value_{n} = load({number}, {n})\n" for n in range(200)))
    for number in range(DECISIONS):
        text = "\n\n".join(str(each["content"]) for each in short_records(60, seed=100 + number))[:5_000]
        _write(root / f"adr/{number:04}.md", f"# Decision {number}\n\nStatus: accepted\n\n{text}")


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(exist_ok=True)
    file.write_text(text, encoding="utf-8")


def _timed(palace: scratch.Palace, command: str) -> float:
    report.progress(f"palace {command}")
    return report.timed(lambda: palace.run(*command.split()))


if __name__ == "__main__":
    main()

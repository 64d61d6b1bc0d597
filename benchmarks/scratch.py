"""Throw-away palaces, reached only as users reach them: by the `palace` command and its MCP server."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from mcp import StdioServerParameters

from benchmarks.corpus import short_records
from benchmarks.report import progress, timed
from benchmarks.stdio import Session, connect

COMMAND = str(Path(sys.executable).with_name("palace"))
PROJECT = "bench"
# The caller's own palace must stay out of reach, and a benchmark approves as a person does.
HIDDEN_VARIABLES = ("PALACE_", "DJANGO_", "CLAUDECODE", "CURSOR_AGENT", "GEMINI_CLI", "CODEX_")


@dataclass(frozen=True)
class Palace:
    folder: Path  # the working directory of its commands; the data folder is inside

    @property
    def environment(self) -> dict[str, str]:
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(HIDDEN_VARIABLES)
        }
        return {**inherited, "PALACE_HOME": str(self.folder / "home")}

    def run(self, *arguments: str, stdin: str = "") -> str:
        """Run `palace ARGUMENTS` and return what it prints."""
        done = subprocess.run(
            [COMMAND, *arguments],
            input=stdin,
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(
                f"palace {' '.join(arguments)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}"
            )
        return done.stdout

    def load(self, records: Iterable[Mapping[str, object]], *, project: str = PROJECT) -> float:
        """Import records, given as `store`'s arguments, as approved. Returns the milliseconds it took."""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "records.jsonl")
            file.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")
            return timed(lambda: self.run("import", str(file), "--project", project, "--approve"))

    def mcp(self, *options: str) -> AbstractContextManager[Session]:
        arguments = ["mcp", *options]
        return connect(
            StdioServerParameters(command=COMMAND, args=arguments, env=self.environment, cwd=self.folder)
        )


@contextmanager
def empty_palace() -> Iterator[Palace]:
    with tempfile.TemporaryDirectory(prefix="palace-benchmark-") as folder:
        yield Palace(Path(folder))


@contextmanager
def filled_palace(records: int, *, keep: Path | None = None) -> Iterator[Palace]:
    """A palace of short records in PROJECT. With `keep`, it is loaded once and copied for each later run."""
    with empty_palace() as palace:

        def load() -> None:
            progress(f"Importing {records:,} records")
            palace.load(short_records(records))

        fill_once(palace.folder, keep and keep / f"palace-{records}", load)
        yield palace


def fill_once(folder: Path, kept: Path | None, fill: Callable[[], None]) -> None:
    """Copy the kept folder if there is one. If not, fill this one and keep a copy."""
    if kept and kept.exists():
        shutil.copytree(kept, folder, dirs_exist_ok=True)
        return
    fill()
    if kept:
        shutil.copytree(folder, kept)

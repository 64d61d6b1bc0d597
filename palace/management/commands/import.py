import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path

from django.core.management.base import CommandParser

from governance.importers import line_batches, outcomes, sources
from governance.importers.outcomes import Outcome
from governance.results import Result, to_json
from palace import terminal
from palace.management.base import Options, PalaceCommand


class Command(PalaceCommand):
    help = (
        "Import what the team already wrote. "
        "Takes a repository, a folder of decision records, rule files such as AGENTS.md, or JSON Lines."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="A file or a folder")
        parser.add_argument("--project", help="Its slug (default: the repository that holds the files)")
        parser.add_argument("--approve", action="store_true", help="Make it live instead of queueing it")
        parser.add_argument("--dry-run", action="store_true", help="Show what would happen, and keep nothing")

    def run(self, options: Options) -> None:
        counts: Counter[str] = Counter()
        # Kept as text, which is small, until the progress bar has left the terminal.
        shown = []
        for item in self._items(options):
            counts[item["outcome"]] += 1
            if options["json"]:
                shown.append(to_json(item))
            elif "line" not in item or item["outcome"] == Outcome.FAILED:
                shown.append(_described(item))
        if options["json"]:
            head = to_json({"dry_run": options["dry_run"], "counts": {it: counts[it] for it in Outcome}})
            print(f'{head[:-1]},"items":[', ",".join(shown), "]}", sep="")
        else:
            terminal.say("\n".join([*shown, _summary(counts, dry_run=options["dry_run"])]))
        if counts[Outcome.FAILED]:
            sys.exit(1)

    def _items(self, options: Options) -> Iterator[Result]:
        trees: dict[sources.Tree, dict[object, sources.Found]] = {}
        for path in options["paths"]:
            try:
                if path.suffix.lower() in line_batches.SUFFIXES:
                    yield from self._lines(path, options)
                else:
                    tree, found = sources.find(path)
                    trees.setdefault(tree, {}).update((each.path, each) for each in found)
            except OSError as error:
                yield {
                    "path": str(path),
                    **outcomes.item(Outcome.FAILED, reason=error.strerror or str(error)),
                }
        for tree, files in trees.items():
            yield from self._files(tree, list(files.values()), options)

    def _lines(self, file: Path, options: Options) -> Iterator[Result]:
        call = self._caller(Path.cwd(), options)
        with terminal.progress(file.name, file.stat().st_size) as advance:
            yield from line_batches.items(file, call, advance)

    def _files(self, tree: sources.Tree, found: list[sources.Found], options: Options) -> Iterator[Result]:
        from guidance.importers import plan

        call = self._caller(tree.root if tree.is_repository else Path.cwd(), options)
        steps = plan.steps(tree, found)
        with terminal.progress(tree.root.name, len(steps)) as advance:
            for step in steps:
                yield step.take(call)
                advance(1)

    def _caller(self, folder: Path, options: Options) -> Callable[[str, Result], Result]:
        """Calls as if from that folder, whose repository gives the project and holds the evidence."""
        with chdir(folder):
            palace = self.access(options["project"])
        shared = {name: options[name] for name in ("approve", "dry_run")}
        return lambda tool, arguments: palace.call(tool, arguments | shared)


def _described(item: Result) -> str:
    place = f"{item['path']}:{item['line']}" if "line" in item else item["path"]
    target = item.get("note") or item["id"]
    remarks = [f" → {target}" if target else "", f" ({item['reason']})" if item["reason"] else ""]
    return f"{item['outcome']:<10}{place}{''.join(remarks)}"


def _summary(counts: Counter[str], *, dry_run: bool) -> str:
    if not counts:
        return "Found no decision records, rule files or JSON Lines."
    summary = ", ".join(f"{counts[outcome]:,} {outcome}" for outcome in Outcome if counts[outcome])
    if dry_run:
        return f"{summary}. This was a dry run, so nothing was kept."
    return f"{summary}." + (" Review the queue with `palace serve`." if counts[Outcome.QUEUED] else "")

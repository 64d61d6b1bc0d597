"""Guidance through a real stdio server, with a small vault and a large one.

uv run python -m benchmarks.guidance [--notes 20 2000]
"""

import argparse
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks import corpus, report, scratch
from benchmarks.stdio import Session

CALLS = 200
EDITS = 30
LAYERS = ("instructions", "suggestions", "workflows")
Row = tuple[str, list[float]]


def fill(vault: Path, count: int) -> None:
    """Notes of about 1 KB, all within one read's view: half global, half the project's."""
    paragraphs = (str(record["content"]) for record in corpus.short_records(5 * (count + 4)))
    paths = [f"{folder}/coding.md" for layer in LAYERS[:2] for folder in _folders(layer)]
    paths += [f"{_folders(LAYERS[n % 3])[n % 2]}/note-{n}.md" for n in range(count - len(paths))]
    for path in paths:
        (vault / path).parent.mkdir(parents=True, exist_ok=True)
        body = "\n\n".join(itertools.islice(paragraphs, 5))
        (vault / path).write_text(f"---\ntags: [bench]\n---\n{body}\n", encoding="utf-8")


def measure(session: Session, vault: Path) -> Iterator[Row]:
    def calls(tool: str, arguments: Callable[[int], dict[str, Any]], count: int = CALLS) -> list[float]:
        return [session.call(tool, **arguments(number)).ms for number in range(count)]

    queries = corpus.queries(CALLS)
    yield "First list_guidance, which takes in every file", calls("list_guidance", lambda _: {}, 1)
    yield "First search, which embeds every note", calls("resolve_guidance", lambda _: {"intent": "a b"}, 1)
    yield "resolve_action", calls("resolve_action", lambda _: {"action": "coding"})
    yield "resolve_guidance, by kind", calls("resolve_guidance", lambda _: {"kind": "planning"})
    searches = [session.call("resolve_guidance", intent=query) for query in queries]
    # An intent that holds an alias is answered without a search.
    yield "resolve_guidance, free text", [it.ms for it in searches if it.data["match"] in ("search", "none")]
    yield "list_guidance", calls("list_guidance", lambda _: {}, EDITS)
    yield "brief, with paths", calls("brief", lambda n: {"intent": queries[n], "paths": ["src/app.py"]})
    yield "resolve_action, just after a file edit", after_edits(session, vault, "coding", action="coding")
    intent = "calibrate the telescope mirror"
    yield "Free text, just after a file edit", after_edits(session, vault, "telescope", intent=intent)
    edit = {"type": "suggestion", "kind": "coding"}
    yield "upsert_guidance", calls("upsert_guidance", lambda n: edit | {"content": queries[n]}, EDITS)


def after_edits(session: Session, vault: Path, kind: str, **arguments: str) -> list[float]:
    samples = []
    for number in range(EDITS):
        text = f"Calibrate the telescope mirror {number} times."
        (vault / f"instructions/global/{kind}.md").write_text(text, encoding="utf-8")
        answer = session.call("resolve_action" if "action" in arguments else "resolve_guidance", **arguments)
        if text not in answer.text:
            raise RuntimeError(f"The call after an edit of {kind}.md did not see it.")
        samples.append(answer.ms)
    return samples


def _folders(layer: str) -> tuple[str, str]:
    return f"{layer}/global", f"projects/{scratch.PROJECT}/{layer}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, nargs="+", default=[20, 2_000])
    rows = []
    for count in parser.parse_args().notes:
        report.progress(f"{count:,} notes")
        with scratch.empty_palace() as palace:
            vault = palace.folder / "home" / "vault"
            palace.run("list-actions")
            fill(vault, count)
            with palace.mcp("--project", scratch.PROJECT) as session:
                for name, samples in measure(session, vault):
                    rows.append((name, count, report.percentile(samples, 50), report.percentile(samples, 95)))
    print(report.table(["Call", "Notes", "p50, ms", "p95, ms"], rows))


if __name__ == "__main__":
    main()

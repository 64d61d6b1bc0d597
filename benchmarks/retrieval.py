"""Recall quality through the real MCP server: `python -m benchmarks.retrieval PATH`."""

import argparse
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import beir
from benchmarks.report import progress, table
from benchmarks.scratch import PROJECT, empty_palace
from benchmarks.stdio import Session

HEADER = ("Set", "Documents", "Queries", "nDCG@10", "Halves", "Answerable, silent", "Unanswerable, silent")
# Evidence is returned with a record but never searched, so it can carry a document's id.
MARK = "document "


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="a set in BEIR's layout, or a folder of such sets")
    folders = beir.find(parser.parse_args().path)
    if not folders:
        parser.error("there is no corpus.jsonl in that folder, or in any just below it")
    print(table(HEADER, [measure(beir.read(folder)) for folder in folders]))


def measure(dataset: beir.Dataset) -> list[object]:
    progress(f"{dataset.name}: importing {len(dataset.documents):,} documents")
    with empty_palace() as palace:
        palace.load(map(_as_record, dataset.documents))
        with palace.mcp("--all-projects") as session:
            rankings = {query["_id"]: _ask(session, query) for query in dataset.queries}
            silences = [not _ask(session, query) for query in dataset.unanswerable]
    scores = [beir.ndcg(ranked, dataset.gains[query]) for query, ranked in rankings.items()]
    return [
        dataset.name,
        len(dataset.documents),
        len(scores),
        f"{fmean(scores):.3f}",
        " / ".join(f"{fmean(half):.3f}" for half in (scores[::2], scores[1::2]) if half),
        f"{sum(not ranked for ranked in rankings.values())} of {len(rankings)}",
        f"{sum(silences)} of {len(silences)}" if silences else "",
    ]


def _as_record(document: dict[str, Any]) -> dict[str, object]:
    return {
        "type": "learning",
        "title": document.get("title", ""),
        "content": document["text"],
        "project": document.get("project", PROJECT),
        "evidence": [MARK + document["_id"]],
    }


def _ask(session: Session, query: dict[str, Any]) -> list[str]:
    project = query.get("project", PROJECT)
    records = session.call("recall", query=query["text"], project=project, limit=beir.DEPTH).data["records"]
    return [record["evidence"][0].removeprefix(MARK) for record in records]


if __name__ == "__main__":
    main()

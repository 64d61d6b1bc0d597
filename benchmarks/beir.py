"""Reads a retrieval set in BEIR's layout, and scores a ranking against its labels."""

import csv
import json
import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DEPTH = 10


@dataclass(frozen=True)
class Dataset:
    """Documents and queries may name a `project`: a query then searches only that one."""

    name: str
    documents: list[dict[str, Any]]
    queries: list[dict[str, Any]]
    gains: dict[str, dict[str, int]]  # by query, then by document
    unanswerable: list[dict[str, Any]]


def find(path: Path) -> list[Path]:
    """The set at this path, or else the sets just below it."""
    return [file.parent for file in [*path.glob("corpus.jsonl"), *sorted(path.glob("*/corpus.jsonl"))]]


def read(folder: Path) -> Dataset:
    labels = folder / "qrels.tsv" if (folder / "qrels.tsv").exists() else folder / "qrels" / "test.tsv"
    gains: dict[str, dict[str, int]] = defaultdict(dict)
    for row in csv.DictReader(_lines(labels), delimiter="\t"):
        if int(row["score"]) > 0:
            gains[row["query-id"]][row["corpus-id"]] = int(row["score"])
    unanswerable = folder / "unanswerable.jsonl"
    return Dataset(
        name=folder.name,
        documents=_objects(folder / "corpus.jsonl"),
        queries=[query for query in _objects(folder / "queries.jsonl") if query["_id"] in gains],
        gains=dict(gains),
        unanswerable=_objects(unanswerable) if unanswerable.exists() else [],
    )


def ndcg(ranked: list[str], gains: dict[str, int]) -> float:
    """At DEPTH, with linear gains, as trec_eval reckons it."""
    ideal = _discounted(sorted(gains.values(), reverse=True))
    return _discounted([gains.get(document, 0) for document in ranked]) / ideal


def _discounted(gains: list[int]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains[:DEPTH], start=1))


def _objects(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in _lines(file)]


def _lines(file: Path) -> list[str]:
    return [line for line in file.read_text(encoding="utf-8-sig").split("\n") if line.strip()]

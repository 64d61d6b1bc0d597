"""Reads a retrieval set in BEIR's layout, and scores a ranking against its labels."""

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
    gains = _gains(labels)
    queries = [query for query in _objects(folder / "queries.jsonl") if query["_id"] in gains]
    if not queries or len(queries) < len(gains):
        raise SystemExit(f"{labels} must label some of the queries in queries.jsonl, and no others.")
    unanswerable = folder / "unanswerable.jsonl"
    return Dataset(
        name=folder.name,
        documents=_objects(folder / "corpus.jsonl"),
        queries=queries,
        gains=gains,
        unanswerable=_objects(unanswerable) if unanswerable.exists() else [],
    )


def _gains(labels: Path) -> dict[str, dict[str, int]]:
    gains: dict[str, dict[str, int]] = defaultdict(dict)
    for line in _lines(labels)[1:]:
        try:
            query, document, score = map(str.strip, line.split("\t"))
            if int(score) > 0:
                gains[query][document] = int(score)
        except ValueError:
            expected = "a query, a document and a whole number, with tabs between"
            raise SystemExit(
                f"{labels}: after the header, each line is {expected}. Found {line!r}."
            ) from None
    return dict(gains)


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

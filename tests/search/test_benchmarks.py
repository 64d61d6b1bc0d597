import json
import math

import pytest

from benchmarks import beir, retrieval
from benchmarks.report import percentile
from tests.search.conftest import TEAM


@pytest.fixture
def folder(tmp_path):
    def write(name, texts):
        lines = (json.dumps({"_id": id, "text": text}) for id, text in texts.items())
        (tmp_path / name).write_text("\n".join(lines))

    write("corpus.jsonl", TEAM)
    write("queries.jsonl", {"found": "currency rounding", "missed": "banana"})
    write("unanswerable.jsonl", {"silent": "chocolate cake recipe"})
    labels = "\ufeffquery-id\tcorpus-id\tscore\r\nfound\tmoney\t2\r\n\r\nmissed\tauth\t1\r\n"
    (tmp_path / "qrels.tsv").write_bytes(labels.encode())
    return tmp_path


def test_quality_is_measured_through_the_real_server(folder):
    assert retrieval.measure(beir.read(folder))[1:] == [10, 2, "0.500", "1.000 / 0.000", "1 of 2", "1 of 1"]


@pytest.mark.parametrize("line", ["found,money,2", "found\tmoney\thigh", "unknown\tmoney\t1"])
def test_bad_labels_are_refused(folder, line):
    (folder / "qrels.tsv").write_text(f"query-id\tcorpus-id\tscore\n{line}\n")
    with pytest.raises(SystemExit, match=r"qrels\.tsv"):
        beir.read(folder)


def test_the_measures_match_their_definitions():
    assert beir.ndcg(["x", "b"], {"a": 2, "b": 1}) == pytest.approx(1 / (2 * math.log2(3) + 1))
    assert [percentile(range(1, 101), rank) for rank in (50, 95, 100)] == [50, 95, 100]

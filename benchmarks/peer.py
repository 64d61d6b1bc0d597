"""mcp-memory-service, the peer that speed is measured beside. It needs an environment of its own."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from mcp import StdioServerParameters

from benchmarks.corpus import short_records
from benchmarks.report import progress
from benchmarks.scratch import fill_once
from benchmarks.stdio import Answer, Session, connect

# The same model as Palace's, and nothing that uses the network or refuses a near-duplicate.
SETTINGS = {
    "MCP_MEMORY_USE_ONNX": "1",
    "MCP_EMBEDDING_MODEL": "minilm-xenova",
    "MCP_ONNX_MODEL_REPO": "Xenova/all-MiniLM-L6-v2",
    "MCP_MDNS_ENABLED": "false",
    "MCP_HTTP_ENABLED": "false",
    "MCP_SEMANTIC_DEDUP_ENABLED": "false",
    "ORT_DISABLE_TELEMETRY": "1",
}


@dataclass(frozen=True)
class Peer:
    command: Path
    folder: Path

    def mcp(self) -> AbstractContextManager[Session]:
        home = str(self.folder)
        environment = {**os.environ, **SETTINGS, "HOME": home, "MCP_MEMORY_BASE_DIR": home}
        return connect(
            StdioServerParameters(command=str(self.command), args=["server"], env=environment, cwd=home)
        )


def search(session: Session, query: str) -> Answer:
    """It reports failure as ordinary text, so each answer is checked."""
    return _saying("Found", session.call("memory_search", query=query, limit=10))


def store(session: Session, record: dict[str, str]) -> Answer:
    return _saying("stored successfully", session.call("memory_store", content=record["content"]))


@contextmanager
def filled_peer(command: Path, records: int, *, keep: Path | None) -> Iterator[Peer]:
    """With `keep`, it is loaded once and copied for each later run."""
    with tempfile.TemporaryDirectory(prefix="palace-benchmark-") as folder:
        peer = Peer(command.absolute(), Path(folder))
        fill_once(peer.folder, keep and keep / f"peer-{records}", lambda: _load(peer, records))
        yield peer


def _load(peer: Peer, records: int) -> None:
    progress(f"Storing {records:,} records in the peer, which takes minutes")
    with peer.mcp() as session:
        for record in short_records(records):
            store(session, record)


def _saying(expected: str, answer: Answer) -> Answer:
    if expected not in answer.text:
        raise RuntimeError(f"The peer answered: {answer.text[:500]}")
    return answer

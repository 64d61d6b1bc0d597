"""An in-memory index of texts. What it answers depends on what it holds, never on how it came to."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from governance.search import cache, engine, likeness
from governance.search.features import embed
from governance.search.ranking import Hit, Ranking, rank
from governance.search.table import Entry, Sees, Table
from governance.search.text import Text

__all__ = ["Hit", "Index", "Ranking", "prepare"]

LOAD_BATCH = 2000


def _ignore_progress(done: int) -> None:
    pass


def prepare(texts: Sequence[Text], advance: Callable[[int], None] = _ignore_progress) -> None:
    """Embed and cache texts ahead of the first read. `advance` is told each time that some are done."""
    current = engine.current()
    for start in range(0, len(texts), LOAD_BATCH):
        batch = texts[start : start + LOAD_BATCH]
        cached = cache.read_features([text.digest for text in batch], current)
        missing = [text for text in batch if text.digest not in cached]
        advance(len(batch) - len(missing))
        cache.fill(missing, current, advance)


class Index:
    """Thread-safe. Each text stands on a shelf, and a read says which shelves it sees.

    `fetch_texts` is asked, by key, only for what the cache lacks. It may omit a key or give newer text.
    Call nothing here inside a transaction: embedding would hold the database's write lock.
    """

    def __init__(self, fetch_texts: Callable[[Sequence[str]], Mapping[str, Text]]) -> None:
        self._fetch_texts = fetch_texts
        self._lock = threading.Lock()
        self._engine = engine.Engine()
        self._table = Table(self._engine.width)

    def put(self, entries: Iterable[Entry]) -> None:
        """Add or replace texts, each given as (key, digest, shelf)."""
        latest = list({entry[0]: entry for entry in entries}.values())
        with self._lock:
            self._refresh()
            self._load(self._table, latest, self._engine)

    def drop(self, keys: Iterable[str]) -> None:
        with self._lock:
            for key in keys:
                self._table.remove(key)

    def search(self, query: str, *, sees: Sees, limit: int, offset: int = 0) -> Ranking:
        encoder = engine.current().encoder
        embedding = encoder.embed(query) if encoder and encoder.can_read(query) else None
        if embedding and not embedding.words:
            embedding = None
        with self._lock:
            self._refresh()
            view = self._table.view(sees)
            if not view.texts:
                return Ranking([], total=0, weak=False)
            return rank(query, embedding, self._table, view, self._read_tokens, limit=limit, offset=offset)

    def similar(self, text: Text, *, sees: Sees, limit: int) -> list[Hit]:
        """Texts that say nearly the same as this one, or its opposite."""
        with self._lock:
            self._refresh()
            if not self._table.view(sees).texts:
                return []
        probe = likeness.probe(text, self._engine.encoder)
        with self._lock:
            return likeness.look_alikes(probe, self._table, self._table.view(sees), limit)

    def _refresh(self) -> None:
        """Start a new table if the model has changed, or if removed rows fill most of this one."""
        current, live = engine.current(), len(self._table.rows)
        if current is not self._engine or len(self._table.keys) > 2 * live + LOAD_BATCH:
            table = Table(current.width)
            self._load(table, self._table.entries(), current)
            self._table, self._engine = table, current

    def _load(self, table: Table, entries: list[Entry], current: engine.Engine) -> None:
        for start in range(0, len(entries), LOAD_BATCH):
            batch = entries[start : start + LOAD_BATCH]
            features = cache.read_features([digest for _, digest, _ in batch], current)
            ready = [entry for entry in batch if entry[1] in features]
            if missing := {key: shelf for key, digest, shelf in batch if digest not in features}:
                texts = self._fetch_texts(list(missing))
                features |= cache.fill(list(texts.values()), current, _ignore_progress)
                ready += [(key, texts[key].digest, shelf) for key, shelf in missing.items() if key in texts]
            for key, _, _ in batch:
                table.remove(key)
            if ready:
                table.append(ready, [features[digest] for _, digest, _ in ready])

    def _read_tokens(self, passages: list[int]) -> list[bytes]:
        table = self._table
        rows = table.passage_rows.values[passages]
        numbers = np.array(passages) - table.first_passages.values[rows]
        keys = [
            cache.token_key(table.digests[row], number, self._engine)
            for row, number in zip(rows.tolist(), numbers.tolist(), strict=True)
        ]
        found = cache.read_tokens(keys)
        if missing := {passage: key for passage, key in zip(passages, keys, strict=True) if key not in found}:
            found |= self._embed_again(missing)
        return [found.get(key, b"") for key in keys]

    def _embed_again(self, missing: dict[int, str]) -> dict[str, bytes]:
        """For a cache that was emptied, or could not be written, after these passages were indexed."""
        table, encoder = self._table, self._engine.encoder
        rows = {passage: int(table.passage_rows.values[passage]) for passage in missing}
        texts = self._fetch_texts(sorted({table.keys[row] for row in rows.values()}))
        made = {}
        for passage, row in rows.items():
            text = texts.get(table.keys[row])
            if encoder and text and text.digest == table.digests[row]:
                _, made[missing[passage]] = embed(encoder, (text, table.span(passage)))
        cache.write([], made)
        return made

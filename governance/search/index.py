"""An in-memory index of texts. What it answers depends on what it holds, never on how it came to."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain

import numpy as np

from governance.search import cache, engine, likeness
from governance.search.features import embed
from governance.search.ranking import Hit, Ranking, rank
from governance.search.table import Entry, Sees, Table
from governance.search.text import Text

__all__ = ["Hit", "Index", "Ranking", "prepare"]

LOAD_BATCH = 2000
# Under a stream of writes there is always more to embed, so at last a read keeps the lock for it.
UNLOCKED_ROUNDS = 3


def _ignore_progress(done: int) -> None:
    pass


def prepare(texts: Iterable[Text], advance: Callable[[int], None] = _ignore_progress) -> None:
    """Embed and cache texts ahead of the first read. `advance` is told each time that some are done."""
    for batch in cache.fill(texts, engine.current()):
        advance(len(batch))


class Index:
    """Thread-safe. Each text stands on a shelf, and a read says which shelves it sees.

    A text that the cache lacks waits until a read sees it. `fetch_texts` is then asked for it by key, without
    the lock, and may omit it or give newer text.
    Call nothing here inside a transaction: embedding would hold the database's write lock.
    """

    def __init__(self, fetch_texts: Callable[[Sequence[str]], Mapping[str, Text]]) -> None:
        self._fetch_texts = fetch_texts
        self._lock = threading.RLock()
        self._engine = engine.Engine()
        self.clear()

    def clear(self) -> None:
        with self._lock:
            self._table = Table(self._engine.width)
            self._waiting: dict[str, Entry] = {}

    @contextmanager
    def reading(self, sees: Sees, catch_up: Callable[[], object] = lambda: None) -> Iterator[None]:
        """Holds the index still from `catch_up` on, so that no read sees half of a change.

        While what this read sees is being embedded, other reads go ahead.
        """
        for rounds_left in range(UNLOCKED_ROUNDS, -1, -1):
            with self._lock:
                catch_up()
                self._refresh()
                seen = lru_cache(maxsize=None)(sees) if self._waiting else sees
                waiting = [entry for entry in self._waiting.values() if seen(entry[2])]
                if not waiting or not rounds_left:
                    self._embed(waiting)
                    yield
                    return
            self._embed(waiting)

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
                self._waiting.pop(key, None)

    def search(self, query: str, *, sees: Sees, limit: int, offset: int = 0) -> Ranking:
        encoder = engine.current().encoder
        embedding = encoder.embed(query) if encoder and encoder.can_read(query) else None
        if embedding and not embedding.words:
            embedding = None
        with self.reading(sees):
            view = self._table.view(sees)
            if not view.texts:
                return Ranking([], total=0, weak=False)
            return rank(query, embedding, self._table, view, self._read_tokens, limit=limit, offset=offset)

    def similar(self, text: Text, *, sees: Sees, limit: int) -> list[Hit]:
        """Texts that say nearly the same as this one, or its opposite."""
        with self.reading(sees):
            if not self._table.view(sees).texts:
                return []
        probe = likeness.probe(text, self._engine.encoder)
        with self.reading(sees):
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
            for key, _, _ in batch:
                table.remove(key)
                self._waiting.pop(key, None)
            self._waiting |= {entry[0]: entry for entry in batch if entry[1] not in features}
            if ready := [entry for entry in batch if entry[1] in features]:
                table.append(ready, [features[digest] for _, digest, _ in ready])

    def _embed(self, waiting: list[Entry]) -> None:
        current = self._engine
        for start in range(0, len(waiting), LOAD_BATCH):
            batch = waiting[start : start + LOAD_BATCH]
            texts = self._fetch_texts([key for key, _, _ in batch])
            features = dict(zip(texts, chain.from_iterable(cache.fill(texts.values(), current)), strict=True))
            with self._lock:
                # Meanwhile, another thread may have added, replaced or dropped some.
                batch = [it for it in batch if self._waiting.get(it[0]) is it and current is self._engine]
                for key, _, _ in batch:
                    del self._waiting[key]
                if ready := [(key, texts[key].digest, shelf) for key, _, shelf in batch if key in texts]:
                    self._table.append(ready, [features[key] for key, _, _ in ready])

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

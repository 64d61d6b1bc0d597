"""Reads and fills the database's cache of features. Embedding happens outside every transaction."""

import logging
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import DatabaseError, connection, models, transaction

from governance.search.engine import Engine
from governance.search.features import Features, derive
from governance.search.models import PassageTokens, TextFeatures
from governance.search.text import Text

logger = logging.getLogger(__name__)

KEYS_PER_READ = 500
# Embedded and written together: under a second's work, unless one text alone is longer.
CHARS_PER_BATCH = 40_000

_being_embedded: set[str] = set()
_turns = threading.Condition()


def read_features(digests: Sequence[str], engine: Engine) -> dict[str, Features]:
    """By digest, for those that are cached."""
    suffix = f":{engine.version}"
    rows = _read(TextFeatures, ", ".join(Features._fields), [digest + suffix for digest in digests])
    return {row[0].removesuffix(suffix): Features._make(row[1:]) for row in rows}


def fill(texts: Iterable[Text], engine: Engine) -> Iterator[list[Features]]:
    """These texts' features, in order and a batch at a time, even if the cache cannot be written."""
    for batch in _batches(texts):
        digests = [text.digest for text in batch]
        with _alone_with(digests):
            found = read_features(digests, engine)
            missing = {key: text for key, text in zip(digests, batch, strict=True) if key not in found}
            found |= _derive_and_write(missing, engine) if missing else {}
        yield [found[digest] for digest in digests]


def _batches(texts: Iterable[Text]) -> Iterator[list[Text]]:
    """A long text stands alone, so that nobody waits for it who wants only its neighbours."""
    batch: list[Text] = []
    chars = 0
    for text in texts:
        chars += len(text.body)
        if batch and chars > CHARS_PER_BATCH:
            yield batch
            batch, chars = [], len(text.body)
        batch.append(text)
    if batch:
        yield batch


@contextmanager
def _alone_with(digests: Sequence[str]) -> Iterator[None]:
    """Of the threads that want one text, the first embeds it and the others then find it cached."""
    with _turns:
        _turns.wait_for(lambda: _being_embedded.isdisjoint(digests))
        _being_embedded.update(digests)
    try:
        yield
    finally:
        with _turns:
            _being_embedded.difference_update(digests)
            _turns.notify_all()


def _derive_and_write(texts: Mapping[str, Text], engine: Engine) -> dict[str, Features]:
    found, rows = {}, []
    tokens: dict[str, bytes] = {}
    for digest, (features, passages) in zip(texts, derive(list(texts.values()), engine), strict=True):
        found[digest] = features
        rows.append(TextFeatures(key=f"{digest}:{engine.version}", **features._asdict()))
        tokens |= {token_key(digest, number, engine): each for number, each in enumerate(passages)}
    write(rows, tokens)
    return found


def token_key(digest: str, passage: int, engine: Engine) -> str:
    return f"{digest}:{engine.version}:{passage}"


def read_tokens(keys: Sequence[str]) -> dict[str, bytes]:
    return dict(_read(PassageTokens, "vectors", keys))


def write(features: Sequence[TextFeatures], tokens: Mapping[str, bytes]) -> None:
    """The first writer of a key wins. All write in key order, so that none can deadlock with another."""
    passages = [PassageTokens(key=key, vectors=tokens[key]) for key in sorted(tokens)]
    try:
        with transaction.atomic():
            TextFeatures.objects.bulk_create(sorted(features, key=str), ignore_conflicts=True)
            PassageTokens.objects.bulk_create(passages, ignore_conflicts=True)
    except DatabaseError as error:
        logger.warning("The search cache could not be written, so searches will be slower: %s", error)


def _read(model: type[models.Model], columns: str, keys: Sequence[str]) -> list[Any]:
    """Plain SQL: preparing the same query through the ORM takes longer than running it."""
    rows: list[Any] = []
    with connection.cursor() as cursor:
        for start in range(0, len(keys), KEYS_PER_READ):
            some = keys[start : start + KEYS_PER_READ]
            marks = ",".join(["%s"] * len(some))
            cursor.execute(
                f'SELECT "key", {columns} FROM {model._meta.db_table} WHERE "key" IN ({marks})', some
            )
            rows += cursor.fetchall()
    return rows

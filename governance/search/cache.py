"""Reads and fills the database's cache of features. Embedding happens outside every transaction."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django.db import DatabaseError, connection, models, transaction

from governance.search.engine import Engine
from governance.search.features import Features, derive
from governance.search.models import PassageTokens, TextFeatures
from governance.search.text import Text

logger = logging.getLogger(__name__)

KEYS_PER_READ = 500
ROWS_PER_WRITE = 200


def read_features(digests: Sequence[str], engine: Engine) -> dict[str, Features]:
    """By digest, for those that are cached."""
    suffix = f":{engine.version}"
    rows = _read(TextFeatures, ", ".join(Features._fields), [digest + suffix for digest in digests])
    return {row[0].removesuffix(suffix): Features._make(row[1:]) for row in rows}


def fill(texts: Sequence[Text], engine: Engine, advance: Callable[[int], None]) -> dict[str, Features]:
    """Derive and cache these texts' features. Returns them by digest, even if they cannot be written."""
    distinct = {text.digest: text for text in texts}
    advance(len(texts) - len(distinct))
    found = {}
    rows: list[TextFeatures] = []
    tokens: dict[str, bytes] = {}
    for digest, (features, passages) in zip(distinct, derive(list(distinct.values()), engine), strict=True):
        found[digest] = features
        rows.append(TextFeatures(key=f"{digest}:{engine.version}", **features._asdict()))
        tokens |= {token_key(digest, number, engine): each for number, each in enumerate(passages)}
        if max(len(rows), len(tokens)) >= ROWS_PER_WRITE or len(found) == len(distinct):
            write(rows, tokens)
            rows, tokens = [], {}
        advance(1)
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

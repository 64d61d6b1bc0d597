"""Looks after the search cache as a whole. Searches also fill it, but an agent then waits."""

from collections.abc import Iterator
from itertools import islice

from django.db.models import Exists, OuterRef, QuerySet, Value
from django.db.models.functions import Concat

from governance.actors import Actor
from governance.drafts import Draft
from governance.models import Authority, Record
from governance.search import cache, engine
from governance.search.features import derive
from governance.search.index import prepare
from governance.search.models import PassageTokens, TextFeatures
from governance.search.text import Text
from palace import terminal

_AT_ONCE = 200
_SAMPLE = 10


def rebuild(actor: Actor) -> None:
    PassageTokens.objects.all().delete()
    TextFeatures.objects.all().delete()
    with terminal.progress("Indexing", _live(actor).count()) as advance:
        prepare(uncached_texts(_live(actor)), advance)


def count_missing(actor: Actor) -> int:
    return _uncached(_live(actor)).count()


def uncached_texts(records: QuerySet[Record]) -> Iterator[Text]:
    ids = iter(_uncached(records).values_list("id", flat=True))
    while batch := list(islice(ids, _AT_ONCE)):
        yield from (Draft.of(record).text for record in records.filter(pk__in=batch))


def sample_is_right(actor: Actor) -> bool:
    """Ids are hashes, so the first few are a fair sample."""
    current = engine.current()
    texts = [Draft.of(record).text for record in _live(actor).order_by("id")[:_SAMPLE]]
    cached = cache.read_features([text.digest for text in texts], current)
    derived = zip(texts, derive(texts, current), strict=True)
    return all(cached.get(text.digest, features) == features for text, (features, _) in derived)


def _uncached(records: QuerySet[Record]) -> QuerySet[Record]:
    key = Concat(OuterRef("text_digest"), Value(f":{engine.route_version()}"))
    return records.exclude(Exists(TextFeatures.objects.filter(key=key)))


def _live(actor: Actor) -> QuerySet[Record]:
    return Record.objects.visible_to(actor).filter(authority=Authority.APPROVED)

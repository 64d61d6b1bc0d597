"""Looks after the search cache as a whole. Searches also fill it, but an agent then waits."""

from itertools import islice

from django.db.models import QuerySet

from governance.actors import Actor
from governance.drafts import Draft
from governance.models import Authority, Record
from governance.search import cache, engine
from governance.search.features import derive
from governance.search.index import prepare
from governance.search.models import PassageTokens, TextFeatures
from palace import terminal

_AT_ONCE = 200
_SAMPLE = 10


def rebuild(actor: Actor) -> None:
    PassageTokens.objects.all().delete()
    TextFeatures.objects.all().delete()
    ids = _live(actor).values_list("id", flat=True)
    waiting = iter(ids)
    with terminal.progress("Indexing", len(ids)) as advance:
        while batch := list(islice(waiting, _AT_ONCE)):
            prepare([Draft.of(record).text for record in Record.objects.filter(pk__in=batch)], advance)


def count_missing(actor: Actor) -> int:
    keys = TextFeatures.objects.filter(key__endswith=f":{engine.route_version()}").values_list(
        "key", flat=True
    )
    cached = {key.partition(":")[0] for key in keys}
    return sum(digest not in cached for digest in _live(actor).values_list("text_digest", flat=True))


def sample_is_right(actor: Actor) -> bool:
    """Ids are random, so the first few are a fair sample."""
    current = engine.current()
    texts = [Draft.of(record).text for record in _live(actor).order_by("id")[:_SAMPLE]]
    cached = cache.read_features([text.digest for text in texts], current)
    derived = zip(texts, derive(texts, current), strict=True)
    return all(cached.get(text.digest, features) == features for text, (features, _) in derived)


def _live(actor: Actor) -> QuerySet[Record]:
    return Record.objects.visible_to(actor).filter(authority=Authority.APPROVED)

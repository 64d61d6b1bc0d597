"""Embeds what was just approved, so that no agent's next read has to."""

from collections.abc import Iterable

from governance import background
from governance.bulk_review import Outcome
from governance.drafts import Draft
from governance.models import Authority, Record
from guidance import reader
from guidance.models import Note


def embed_soon(outcomes: Iterable[Outcome]) -> None:
    if targets := [each.proposal.target_id for each in outcomes if each.proposal and each.proposal.target_id]:
        background.start(lambda: _embed(targets))


def _embed(targets: list[str]) -> None:
    from governance.search.index import prepare
    from guidance.shelves import searchable

    records = Record.objects.filter(pk__in=targets, authority=Authority.APPROVED)
    notes = Note.objects.live().filter(path__in=targets).exclude(type="registry")
    prepare([Draft.of(record).text for record in records])
    prepare([searchable(note.where, reader.read(note.where, note.text)) for note in notes])

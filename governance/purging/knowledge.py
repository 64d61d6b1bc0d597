"""Takes a secret out of records, proposals, the audit log and the search cache. Call inside `writing()`."""

from governance import audit, record_writes
from governance.actors import Actor
from governance.drafts import OWN_FIELDS, Draft
from governance.models import AuditEntry, Authority, Proposal, Record, RecordVersion
from governance.purging import Event
from governance.purging.secret import ROWS_PER_QUERY, Secret
from governance.search.models import PassageTokens, TextFeatures

_TEXT = ("title", "content", "details", "tags", "evidence", "room", "source")


def scrub(actor: Actor, secret: Secret) -> None:
    _note_derived_titles(secret)
    for record in secret.rows(Record.objects.all(), _TEXT):
        _scrub_record(actor, record, secret)
    for proposal in secret.rows(Proposal.objects.all(), (*_TEXT, "reason", "edit")):
        _scrub_proposal(actor, proposal, secret)
    secret.scrub_rows(RecordVersion.objects.all(), ["fields"])
    secret.scrub_rows(AuditEntry.objects.filter(returned__isnull=True), ["before", "after"])
    secret.scrub_rows(AuditEntry.objects.filter(returned__isnull=False), ["query", "target"])
    _drop_unused_cache()


def _note_derived_titles(secret: Secret) -> None:
    contents = {version.fields["content"] for version in secret.rows(RecordVersion.objects.all(), ["fields"])}
    contents |= {proposal.content for proposal in secret.rows(Proposal.objects.all(), ["content"])}
    for content in contents:
        secret.note_title_of(content)


def _scrub_record(actor: Actor, record: Record, secret: Secret) -> None:
    """As a new version: every index then drops the old text, and a form that still shows it cannot save."""
    clean = Record(type=record.type, scope=record.scope, project=record.project)
    for column in _TEXT:
        setattr(clean, column, secret.scrub(getattr(record, column)))
    draft = Draft.of(clean)
    twin = record_writes.live_twin(draft.key)
    if twin not in (None, record) and record.authority == Authority.APPROVED:
        reason = "With the secret purged, its text is the same as its successor's."
        record_writes.set_authority(actor, record, Authority.RETIRED, successor=twin, reason=reason)
    record_writes.rewrite(actor, record, draft)
    record_writes.update(record, source=clean.source)


def _scrub_proposal(actor: Actor, proposal: Proposal, secret: Secret) -> None:
    """It keeps its dedupe key, so an agent that sends the same text again stores nothing."""
    for column in (*_TEXT, "reason", "edit"):
        setattr(proposal, column, secret.scrub(getattr(proposal, column)))
    proposal.pins = {cited: pin for cited, pin in proposal.pins.items() if cited in proposal.evidence}
    if proposal.text_digest and proposal.type in OWN_FIELDS:
        proposal.text_digest = Draft.of(proposal).text.digest
    proposal.save()
    audit.log(actor, Event.PROPOSAL_PURGED, proposal.id, project=proposal.project)


def _drop_unused_cache() -> None:
    """Keeps only what was derived from text that is now known to be clean."""
    in_use = {
        *Record.objects.values_list("text_digest", flat=True),
        *Proposal.objects.pending().values_list("text_digest", flat=True),
    }
    for cache in (TextFeatures, PassageTokens):
        unused = [
            key for key in cache.objects.values_list("key", flat=True) if key.split(":")[0] not in in_use
        ]
        for start in range(0, len(unused), ROWS_PER_QUERY):
            cache.objects.filter(key__in=unused[start : start + ROWS_PER_QUERY]).delete()

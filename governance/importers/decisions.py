"""Keeps a project's decisions in step with the decision records in its files."""

from collections.abc import Sequence
from dataclasses import replace

from django.db.models import F

from governance import limits, record_writes, review, screening, storing
from governance.actors import Actor
from governance.drafts import dedupe_key
from governance.importers import outcomes
from governance.importers.outcomes import Outcome
from governance.importers.statuses import Standing
from governance.models import Authority, Operation, Proposal, Record, RecordType
from governance.models.proposals import ProposalQuerySet
from governance.results import Result


def import_decision(
    actor: Actor,
    *,
    source: str,
    title: str,
    content: str,
    standing: str,
    tags: Sequence[str] = (),
    evidence: Sequence[str] = (),
    successor: str = "",
    project: str = "",
    approve: bool = False,
    dry_run: bool = False,
) -> Result:
    """`source` names the file from one import to the next, and `successor` is another file's source."""
    outcomes.require_authority(actor, approve=approve)
    stands = screening.choice("standing", standing, Standing)
    source = screening.required("source", screening.text("source", source, max_chars=limits.EVIDENCE_CHARS))
    successor = screening.text("successor", successor, max_chars=limits.EVIDENCE_CHARS)
    given = storing.StoreArguments(
        type=RecordType.DECISION,
        title=title,
        content=content,
        tags=list(tags),
        evidence=list(evidence),
        project=project,
    )
    entry = storing.check(actor, given, source=source)
    with outcomes.importing(dry_run):
        if stands.is_dropped:
            result = _drop(actor, entry, stands, successor, approve=approve)
        else:
            result = _take(actor, entry, approve=approve and stands is Standing.ACCEPTED)
    outcomes.finish([(result, entry.draft.text)], dry_run=dry_run)
    return result


def _take(actor: Actor, entry: storing.Entry, *, approve: bool) -> Result:
    earlier = _same_text_last_time(entry)
    if earlier and not (approve and outcomes.is_pending(earlier)):
        return outcomes.unchanged(earlier)
    project = entry.draft.place.project
    live = _live(project, entry.source)
    # Publishing decides a waiting proposal of the same text, unless that one is a successor.
    outcomes.withdraw(actor, project, entry.source, keep=[earlier.id] if earlier and not live else [])
    reason = f"succeeds {live.id}" if live else ""
    return outcomes.add(actor, replace(entry, replaces=live), approve=approve, reason=reason)


def _drop(actor: Actor, entry: storing.Entry, standing: Standing, successor: str, *, approve: bool) -> Result:
    """It never enters the queue, where one approval in bulk would make it live."""
    project = entry.draft.place.project
    outcomes.withdraw(actor, project, entry.source)
    live = _live(project, entry.source) or record_writes.live_twin(entry.draft.key)
    reason = f"Its decision record is {standing}."
    if not approve:
        return _flag(actor, live, reason) if live else outcomes.item(Outcome.SKIPPED)
    heir = _live(project, successor) if successor else None
    heir = None if heir == live else heir
    record = live or Record.objects.filter(project=project, source=entry.source).order_by("created_at").last()
    if record and not live and (record.successor_id or not heir):
        return outcomes.unchanged(record)
    if live and (flag := _flags(live, reason).pending().first()):
        review.approve(actor, id=flag.id)
    # Made and withdrawn in one transaction, so no read ever finds it live.
    record = record or record_writes.create(
        actor, entry.draft, proposer=actor.name, source=entry.source, pins={}
    )
    authority = Authority.REJECTED if standing is Standing.REJECTED and not live else Authority.RETIRED
    record_writes.set_authority(actor, record, authority, successor=heir, reason=reason)
    return outcomes.item(Outcome.ARCHIVED, record.id)


def _flag(actor: Actor, live: Record, reason: str) -> Result:
    if earlier := _flags(live, reason).first():
        return outcomes.repeat(earlier.id, earlier.status)
    flag = storing.flag_record(actor, id=live.id, reason=reason)
    return outcomes.item(Outcome.QUEUED, flag["id"], f"to retire {live.id}")


def _flags(live: Record, reason: str) -> ProposalQuerySet:
    aim = {"operation": Operation.RETIRE, "subject": live.id, "base_version": live.version}
    return Proposal.objects.filter(**aim, content=reason)


def _live(project: str, source: str) -> Record | None:
    return Record.objects.filter(project=project, source=source, authority=Authority.APPROVED).first()


def _same_text_last_time(entry: storing.Entry) -> Proposal | Record | None:
    """What the file's last import made, if the file still says the same, whatever became of it since."""
    draft = entry.draft
    of_file = {"project": draft.place.project, "source": entry.source}
    arrivals: list[Proposal | Record] = [
        *Proposal.objects.filter(**of_file).exclude(record__created_at__lt=F("created_at")),
        *Record.objects.filter(**of_file).exclude(proposals__created_at__lt=F("created_at")),
    ]
    last = max(arrivals, key=lambda arrival: arrival.created_at, default=None)
    if last is None or (isinstance(last, Proposal) and last.reason == outcomes.WITHDRAWN):
        return None
    content = last.versions.get(number=1).fields["content"] if isinstance(last, Record) else last.content
    return last if dedupe_key(draft.type, draft.place, content) == draft.key else None

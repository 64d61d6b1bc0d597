"""What approving, and undoing, does for the three kinds of proposal about records."""

from collections.abc import Mapping
from typing import Any

from governance import record_writes, records
from governance.actors import Actor
from governance.drafts import Draft
from governance.errors import Conflict, Invalid
from governance.handlers import Preview
from governance.models import Authority, Proposal, Record


class Create:
    """Besides a record's fields, an edit may name `supersedes` and the `supersedes_version` on screen."""

    def validate(self, proposal: Proposal) -> None:
        pass

    def preview(self, proposal: Proposal) -> Preview:
        return Preview(before="", after=proposal.content)

    def apply(self, actor: Actor, proposal: Proposal, edit: Mapping[str, Any]) -> None:
        changes = dict(edit)
        old_id, old_version = changes.pop("supersedes", ""), changes.pop("supersedes_version", 0)
        old = records.get_live(actor, old_id, version=old_version) if old_id else None
        _publish(actor, proposal, changes, old)

    def undo(self, actor: Actor, proposal: Proposal) -> None:
        record = Record.objects.get(pk=proposal.target_id)
        _require_unchanged(record, Authority.APPROVED, proposal.effect["version"])
        record_writes.set_authority(actor, record, Authority.PROPOSED)
        if old_id := proposal.effect["superseded"]:
            old = Record.objects.get(pk=old_id)
            _require_unchanged(old, Authority.RETIRED, proposal.effect["superseded_version"], record.id)
            record_writes.set_authority(actor, old, Authority.APPROVED)


class Supersede(Create):
    def validate(self, proposal: Proposal) -> None:
        _subject(proposal)

    def preview(self, proposal: Proposal) -> Preview:
        return Preview(before=Record.objects.get(pk=proposal.subject).content, after=proposal.content)

    def apply(self, actor: Actor, proposal: Proposal, edit: Mapping[str, Any]) -> None:
        _publish(actor, proposal, edit, _subject(proposal))


class Retire:
    """The proposal's content is the reason given for retiring its subject."""

    def validate(self, proposal: Proposal) -> None:
        _subject(proposal)

    def preview(self, proposal: Proposal) -> Preview:
        return Preview(before=Record.objects.get(pk=proposal.subject).content, after="")

    def apply(self, actor: Actor, proposal: Proposal, edit: Mapping[str, Any]) -> None:
        if edit:
            raise Invalid("edit", "does not apply to a flag. Reject the flag and edit the record instead.")
        record_writes.set_authority(actor, _subject(proposal), Authority.RETIRED, reason=proposal.content)
        proposal.target_id = proposal.subject

    def undo(self, actor: Actor, proposal: Proposal) -> None:
        record = Record.objects.get(pk=proposal.subject)
        _require_unchanged(record, Authority.RETIRED, proposal.base_version)
        record_writes.set_authority(actor, record, Authority.APPROVED)


def _subject(proposal: Proposal) -> Record:
    record = Record.objects.get(pk=proposal.subject)
    records.require_live(record, version=proposal.base_version)
    return record


def _publish(actor: Actor, proposal: Proposal, changes: Mapping[str, Any], old: Record | None) -> None:
    draft = Draft.of(proposal).revised(actor, changes) if changes else Draft.of(proposal)
    record = record_writes.supersede(actor, old, lambda: _make_live(actor, proposal, draft))
    proposal.record = record
    proposal.target_id = record.id
    proposal.effect = {
        "version": record.version,
        "superseded": old.id if old else None,
        "superseded_version": old.version if old else None,
    }


def _make_live(actor: Actor, proposal: Proposal, draft: Draft) -> Record:
    if (held := proposal.record) is not None:
        if held.type == draft.type:
            record_writes.rewrite(actor, held, draft)
            record_writes.set_authority(actor, held, Authority.APPROVED)
            return held
        # An id spells its record's type, so another type takes a new record.
        record_writes.set_authority(actor, held, Authority.REJECTED)
    return record_writes.create(
        actor, draft, proposer=proposal.proposer, source=proposal.source, pins=proposal.pins
    )


def _require_unchanged(
    record: Record, authority: Authority, version: int, successor: str | None = None
) -> None:
    if (record.authority, record.version, record.successor_id) != (authority, version, successor):
        raise Conflict(f"{record.id} has changed since this was approved, so it cannot be undone.")

"""One proposal, as its reviewer reads it."""

from dataclasses import dataclass
from functools import cached_property

from governance import rooms
from governance.actors import Actor
from governance.drafts import OWN_FIELDS, derive_title
from governance.errors import PalaceError
from governance.handlers import Preview, handler_for
from governance.models import Knowledge, Operation, Proposal, Record, Status

# What the reviewer picks, and what the agent then reads.
QUICK_REASONS = {
    "Wrong": "This is not correct.",
    "Duplicate": "This is already known.",
    "Temporary": "This concerns one task, and will not stay true.",
    "Obvious": "This is plain from the code, or is common knowledge.",
    "Vague": "This is too vague to act on.",
}


@dataclass(frozen=True)
class Item:
    actor: Actor
    proposal: Proposal

    @cached_property
    def preview(self) -> Preview:
        return handler_for(self.proposal).preview(self.proposal)

    @cached_property
    def obstacle(self) -> str:
        """Why it can no longer be approved, if anything."""
        try:
            handler_for(self.proposal).validate(self.proposal)
        except PalaceError as error:
            return str(error)
        return ""

    @property
    def is_pending(self) -> bool:
        return self.proposal.status == Status.PROPOSED

    @property
    def can_reject(self) -> bool:
        return self.is_pending and self.actor.may_change(self.proposal.project)

    @property
    def can_approve(self) -> bool:
        return self.can_reject and not self.obstacle

    @property
    def can_edit(self) -> bool:
        return self.can_approve and self.proposal.operation != Operation.RETIRE

    @cached_property
    def old(self) -> Record | None:
        """The record that it would replace or retire."""
        if self.proposal.operation not in (Operation.SUPERSEDE, Operation.RETIRE):
            return None
        return Record.objects.visible_to(self.actor).filter(pk=self.proposal.subject).first()

    @property
    def narrows(self) -> bool:
        return self.old is not None and not reaches_all_of(self.proposal, self.old)

    @property
    def title_repeats_content(self) -> bool:
        return self.proposal.operation == Operation.CREATE and not own_title(self.proposal)

    @cached_property
    def raw(self) -> str:
        return (
            self.proposal.content if self.proposal.operation == Operation.EDIT_NOTE else whole(self.proposal)
        )

    @property
    def old_raw(self) -> str:
        return whole(self.old) if self.old else ""


def own_title(row: Knowledge) -> str:
    return "" if row.title == derive_title(row.content) else row.title


def whole(row: Knowledge) -> str:
    """Every field that an agent can read, as one text."""
    named = {name: row.details.get(name, "") for name in OWN_FIELDS.get(row.type, ())}
    named |= {"tags": ", ".join(row.tags), "evidence": "\n  ".join(row.evidence)}
    labelled = (f"{name.replace('_', ' ').capitalize()}: {value}" for name, value in named.items() if value)
    return "\n\n".join(filter(None, [own_title(row), row.content, *labelled]))


def reaches_all_of(row: Knowledge, other: Knowledge) -> bool:
    """Whether every agent that reads `other` would read `row` too."""
    in_room = row.room in ("", other.room) or (bool(other.room) and rooms.covers(row.room, other.room))
    return row.project in ("", other.project) and in_room

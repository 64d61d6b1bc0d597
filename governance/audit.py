"""The audit log of changes. Reads are in `read_log`."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from governance.actors import Actor
from governance.models import AuditEntry


class Event(StrEnum):
    PROPOSAL_SUBMITTED = "proposal.submit"
    PROPOSAL_SIGHTED = "proposal.sight"
    PROPOSAL_APPROVED = "proposal.approve"
    PROPOSAL_REJECTED = "proposal.reject"
    PROPOSAL_UNDONE = "proposal.undo"
    RECORD_CREATED = "record.create"
    RECORD_EDITED = "record.edit"
    RECORD_RETIRED = "record.retire"
    RECORD_REINSTATED = "record.reinstate"
    RECORD_SENT_BACK = "record.send_back"
    RECORD_REJECTED = "record.reject"
    PROJECT_IDENTIFIED = "project.identify"
    SIGN_IN_LINK_CREATED = "sign_in_link.create"
    SIGN_IN_LINK_USED = "sign_in_link.use"


def log(
    actor: Actor,
    event: StrEnum,
    target: str,
    *,
    project: str = "",
    before: Mapping[str, Any] | None = None,
    after: Mapping[str, Any] | None = None,
) -> None:
    """Call this inside the change's own `writing()` block."""
    AuditEntry.objects.create(
        actor=actor.name,
        interface=actor.interface,
        action=event,
        target=target,
        project=project,
        before=before,
        after=after,
    )

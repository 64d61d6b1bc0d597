"""Removing a leaked secret from everything that holds it."""

from enum import StrEnum


class Event(StrEnum):
    SECRET_PURGED = "secret.purge"
    PROPOSAL_PURGED = "proposal.purge"

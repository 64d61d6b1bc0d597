from typing import Self

from django.db import models

from governance.actors import Actor
from governance.models.choices import Operation, Status
from governance.models.records import Knowledge, Record


class ProposalQuerySet(models.QuerySet["Proposal"]):
    def visible_to(self, actor: Actor) -> Self:
        within_reach = self.filter(actor.reach)
        return within_reach.filter(proposer=actor.name) if actor.is_agent else within_reach

    def pending(self) -> Self:
        return self.filter(status=Status.PROPOSED)


class Proposal(Knowledge):
    """What was asked for never changes. A reviewer's changes go in `edit`."""

    operation = models.CharField(max_length=20, choices=Operation, default=Operation.CREATE)
    subject = models.TextField(blank=True, help_text="The record or note that it would change.")
    base_version = models.PositiveIntegerField(default=0, help_text="The subject's version when proposed.")
    # Null, not empty, so that any number of proposals can leave the constraint.
    dedupe_key = models.CharField(max_length=64, unique=True, null=True)  # noqa: DJ001
    sightings = models.PositiveIntegerField(default=1)

    status = models.CharField(max_length=10, choices=Status, default=Status.PROPOSED)
    reviewed_by = models.CharField(max_length=200, blank=True)
    reviewed_at = models.DateTimeField(null=True, blank=True)
    reason = models.TextField(blank=True, help_text="The reviewer's words, which the agent can read.")
    edit = models.JSONField(default=dict, blank=True)
    target_id = models.TextField(blank=True, db_index=True)
    effect = models.JSONField(default=dict, blank=True, help_text="What its handler needs to undo it.")
    record = models.ForeignKey(
        Record,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="proposals",
        help_text="The record that it made. Back in the queue, it keeps that record for the next approval.",
    )

    objects = ProposalQuerySet.as_manager()

    class Meta(Knowledge.Meta):
        indexes = [
            models.Index(fields=["status", "created_at", "id"], name="proposal_queue"),
            models.Index(fields=["status", "proposer", "project"], name="proposal_proposer"),
            models.Index(fields=["reviewed_at", "id", "status", "project"], name="proposal_decided"),
            models.Index(fields=["source"], name="proposal_source"),
        ]
        constraints = [
            *Knowledge.Meta.constraints,
            models.CheckConstraint(
                condition=models.Q(status__in=Status.values), name="proposal_status_is_known"
            ),
        ]

from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from governance import limits
from governance.actors import Actor
from governance.models.choices import Authority, RecordType, Scope


class Knowledge(models.Model):
    """What a proposal asks for and a record then says."""

    id = models.CharField(primary_key=True, max_length=24)
    type = models.CharField(max_length=20)
    title = models.TextField()
    content = models.TextField()
    details = models.JSONField(default=dict, help_text="The fields that belong to one type.")
    tags = models.JSONField(default=list)
    evidence = models.JSONField(default=list)
    scope = models.CharField(max_length=10, choices=Scope)
    project = models.CharField(max_length=limits.SLUG_CHARS, blank=True)
    room = models.CharField(max_length=limits.ROOM_CHARS, blank=True)
    proposer = models.CharField(max_length=200)
    source = models.TextField(blank=True, help_text="The file that it was imported from.")
    pins = models.JSONField(default=dict, help_text="Fingerprints of the code that its evidence cites.")
    text_digest = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(
                condition=Q(scope=Scope.PALACE, project="", room="")
                | (Q(scope=Scope.PROJECT, room="") & ~Q(project=""))
                | (Q(scope=Scope.ROOM) & ~Q(project="") & ~Q(room="")),
                name="%(class)s_scope_is_whole",
            )
        ]

    def __str__(self) -> str:
        return self.title


class RecordQuerySet(models.QuerySet["Record"]):
    def visible_to(self, actor: Actor) -> Self:
        within_reach = self.filter(actor.reach)
        return within_reach.filter(authority=Authority.APPROVED) if actor.is_agent else within_reach


class Record(Knowledge):
    type = models.CharField(max_length=20, choices=RecordType)
    authority = models.CharField(
        max_length=10, choices=Authority, default=Authority.PROPOSED, db_default=Authority.PROPOSED
    )
    successor = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="predecessors")
    approved_by = models.CharField(max_length=200)
    stale = models.BooleanField(default=False, help_text="The code that it cites has changed.")
    version = models.PositiveIntegerField(default=1)
    dedupe_key = models.CharField(max_length=64)
    change = models.BigIntegerField(db_index=True, help_text="Search indexes catch up by this number.")

    objects = RecordQuerySet.as_manager()

    class Meta(Knowledge.Meta):
        indexes = [
            # Holds all that a search index loads and that lists sort by, so neither reads a record's text.
            models.Index(
                fields=["project", "authority", "type", "room", "id", "text_digest", "change"],
                name="record_shelf",
            ),
            models.Index(fields=["source"], name="record_source"),
            models.Index(fields=["authority", "change"], condition=Q(stale=True), name="record_stale"),
        ]
        constraints = [
            *Knowledge.Meta.constraints,
            models.CheckConstraint(
                condition=Q(authority__in=Authority.values), name="record_authority_is_known"
            ),
            models.UniqueConstraint(
                fields=["dedupe_key"],
                condition=Q(authority=Authority.APPROVED),
                name="one_live_record_per_text",
            ),
        ]


class RecordVersion(models.Model):
    record = models.ForeignKey(Record, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    fields = models.JSONField(help_text="The record as `store`'s arguments.")
    author = models.CharField(max_length=200)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["record", "number"], name="one_row_per_version")]

    def __str__(self) -> str:
        return f"{self.record_id} version {self.number}"

from typing import Self

from django.db import models
from django.utils import timezone

from governance import limits
from governance.actors import Actor


class AuditQuerySet(models.QuerySet["AuditEntry"]):
    def visible_to(self, actor: Actor) -> Self:
        if actor.is_agent:
            return self.none()
        # Entries with no project tell of accounts, tokens and reads across projects.
        return self if actor.projects is None else self.filter(project__in=actor.projects)


class AuditEntry(models.Model):
    """A change, with before and after, or a read, with its query and what it returned."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=200)
    interface = models.CharField(max_length=20)
    action = models.CharField(max_length=40)
    target = models.TextField(blank=True)
    project = models.CharField(max_length=limits.SLUG_CHARS, blank=True)
    before = models.JSONField(null=True, blank=True)
    after = models.JSONField(null=True, blank=True)
    query = models.TextField(blank=True)
    returned = models.JSONField(null=True, blank=True, help_text="Ids or paths. Null for a change.")
    missed = models.BooleanField(default=False, help_text="A question that got nothing.")

    objects = AuditQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "audit log"
        indexes = [
            models.Index(fields=["target"], name="audit_target"),
            models.Index(fields=["action", "id"], name="audit_action"),
            models.Index(fields=["at"], condition=models.Q(returned__isnull=False), name="audit_reads"),
            models.Index(fields=["at"], condition=models.Q(missed=True), name="audit_misses"),
        ]

    def __str__(self) -> str:
        return f"{self.action} {self.target}".strip()


class Usage(models.Model):
    """How often agents were given a record or note. For people only: it never enters ranking."""

    target = models.TextField(primary_key=True)
    reads = models.PositiveBigIntegerField(db_index=True)
    last_read_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.target

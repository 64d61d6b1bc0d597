"""The database holds every version of every note. The vault's files are a working copy of the latest."""

from typing import Self, cast

from django.db import models

from governance import limits
from governance.actors import Actor
from guidance.paths import NotePath, NoteType


def revision_of(hash: str) -> str:
    """Names a version by its text, so that the same note reads the same after any history."""
    return hash and f"rev_{hash[:12]}"


class Vault(models.Model):
    """The one folder that this database is bound to."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    host = models.CharField(max_length=32, blank=True, help_text="The id of the data folder that bound it.")
    folder = models.TextField(blank=True)
    stamp = models.CharField(max_length=32, help_text="New at each change of a note; processes reload by it.")

    class Meta:
        default_permissions = ()
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="vault_is_one_row")]

    def __str__(self) -> str:
        return self.folder


class NoteQuerySet(models.QuerySet["Note"]):
    def visible_to(self, actor: Actor) -> Self:
        within_reach = self.filter(actor.reach)
        return within_reach.live() if actor.is_agent else within_reach

    def live(self) -> Self:
        return self.exclude(hash="")


class Note(models.Model):
    """A note or a registry, with its latest text. A deleted one keeps its row and its revisions."""

    path = models.TextField(unique=True)
    type = models.CharField(max_length=20)
    kind = models.CharField(max_length=limits.SLUG_CHARS)
    project = models.CharField(max_length=limits.SLUG_CHARS, blank=True, db_index=True)
    text = models.TextField(blank=True, help_text="The whole file, with its front matter and line ends.")
    hash = models.CharField(max_length=64, blank=True, help_text="Empty once it is deleted.")
    number = models.PositiveIntegerField(default=0, help_text="Its latest revision.")
    synced = models.PositiveIntegerField(
        default=0, help_text="The revision that its file was last seen to hold."
    )
    updated_at = models.DateTimeField(auto_now=True)

    objects = NoteQuerySet.as_manager()

    def __str__(self) -> str:
        return self.path

    @property
    def where(self) -> NotePath:
        return NotePath(cast(NoteType, self.type), self.kind, self.project)

    @property
    def exists(self) -> bool:
        return bool(self.hash)

    @property
    def revision(self) -> str:
        return revision_of(self.hash)

    def text_at(self, number: int) -> str | None:
        """None if the note did not exist then. Revision 0 is the time before it was first written."""
        revision = self.revisions.get(number=number) if number else None
        return revision.text if revision and revision.exists else None


class Source(models.TextChoices):
    STARTER = "starter"
    BINDING = "binding", "Found when the vault was bound"
    VAULT_FILE = "vault-file"
    PERSON = "person"
    PROPOSAL = "proposal"
    AUTO_APPLY = "auto-apply"


class RevisionQuerySet(models.QuerySet["Revision"]):
    def visible_to(self, actor: Actor) -> Self:
        return self.none() if actor.is_agent else self.filter(note__in=Note.objects.visible_to(actor))

    def awaiting_review(self) -> Self:
        """Changes that went live with no reviewer in Palace, and conflicts."""
        unseen = models.Q(source__in=[Source.VAULT_FILE, Source.AUTO_APPLY]) | models.Q(conflict=True)
        return self.filter(unseen, reviewed_at=None)


class Revision(models.Model):
    note = models.ForeignKey(Note, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    hash = models.CharField(max_length=64, blank=True, help_text="Empty for a deletion.")
    source = models.CharField(max_length=12, choices=Source, db_index=True)
    author = models.CharField(max_length=200)
    proposal = models.ForeignKey(
        "governance.Proposal", models.PROTECT, null=True, blank=True, related_name="+"
    )
    conflict = models.BooleanField(default=False, help_text="It won over the revision before, unseen.")
    created_at = models.DateTimeField(auto_now_add=True)
    reviewed_by = models.CharField(max_length=200, blank=True)
    reviewed_at = models.DateTimeField(null=True, blank=True)

    objects = RevisionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["note", "number"], name="one_row_per_revision")]

    def __str__(self) -> str:
        return f"{self.note} revision {self.number}"

    @property
    def exists(self) -> bool:
        return bool(self.hash)


class AutoApply(models.Model):
    """A project in which an agent's appended suggestions go live at once, and are reviewed afterwards."""

    project = models.CharField(primary_key=True, max_length=limits.SLUG_CHARS)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.project

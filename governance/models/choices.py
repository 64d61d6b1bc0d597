from django.db import models


class RecordType(models.TextChoices):
    DECISION = "decision"
    LEARNING = "learning"
    FRAGMENT = "fragment"
    POSTMORTEM = "postmortem"


class Scope(models.TextChoices):
    PALACE = "palace"
    PROJECT = "project"
    ROOM = "room"


class Authority(models.TextChoices):
    PROPOSED = "proposed"
    APPROVED = "approved"
    REJECTED = "rejected"
    RETIRED = "retired"


class Status(models.TextChoices):
    PROPOSED = "proposed"
    APPROVED = "approved"
    REJECTED = "rejected"


class Operation(models.TextChoices):
    CREATE = "create"
    SUPERSEDE = "supersede"
    RETIRE = "retire"
    EDIT_NOTE = "edit_note"

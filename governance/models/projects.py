from typing import Self

from django.db import models

from governance import limits
from governance.actors import Actor


class ProjectQuerySet(models.QuerySet["Project"]):
    def visible_to(self, actor: Actor) -> Self:
        return self if actor.projects is None else self.filter(slug__in=actor.projects)


class Project(models.Model):
    slug = models.CharField(primary_key=True, max_length=limits.SLUG_CHARS)
    identity = models.TextField(blank=True, help_text="Its git remote, or its folder if it has no remote.")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProjectQuerySet.as_manager()

    class Meta:
        ordering = ["slug"]
        constraints = [
            models.UniqueConstraint(
                fields=["identity"], condition=~models.Q(identity=""), name="one_project_per_repository"
            )
        ]

    def __str__(self) -> str:
        return self.slug

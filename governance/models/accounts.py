from django.conf import settings
from django.db import models


class ProjectGrant(models.Model):
    """Limits a person to a project. Someone with no grant is palace-wide."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="project_grants")
    # Losing a person's last grant along with its project would make them palace-wide.
    project = models.ForeignKey("Project", models.PROTECT)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "project"], name="one_grant_per_project")]

    def __str__(self) -> str:
        return self.project_id


class SignInLink(models.Model):
    digest = models.CharField(primary_key=True, max_length=64)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"

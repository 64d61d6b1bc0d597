from django.conf import settings
from django.db import models
from django.utils import timezone


class TokenRole(models.TextChoices):
    AGENT = "agent"
    HUMAN = "human"


class Token(models.Model):
    """A credential for REST and remote MCP. It never has more rights than its owner has now."""

    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    role = models.CharField(max_length=10, choices=TokenRole, default=TokenRole.AGENT)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    projects = models.JSONField(default=list, blank=True, help_text="Slugs. None means all of its owner's.")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True)
    last_used_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        """Names can repeat. No person's or MCP client's name can hold a #, so this is nobody else's."""
        return f"{self.name}#{self.pk}"

    @property
    def status(self) -> str:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= timezone.now() else "active"

from django.conf import settings
from django.db import models


class State(models.Model):
    """The palace's one row. Writers lock it, and it has an owner once the first run is complete."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="state_is_one_row")]
        default_permissions = ()
        permissions = [
            ("view_palace", "Can read everything in the admin"),
            ("review_palace", "Can decide proposals and edit knowledge and guidance"),
            ("administer_palace", "Can manage tokens and projects, and purge secrets"),
        ]

    def __str__(self) -> str:
        return "Palace"

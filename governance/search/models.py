"""The cache of what search derives from a text. Any row can be deleted: it is made again when needed.

A key starts with the text's digest and the engine's version.
"""

from django.db import models


class TextFeatures(models.Model):
    """What an index holds in memory for one text."""

    key = models.CharField(primary_key=True, max_length=120)
    length = models.PositiveIntegerField()
    norm = models.FloatField()
    passages = models.BinaryField()
    terms = models.BinaryField()

    class Meta:
        app_label = "governance"

    def __str__(self) -> str:
        return self.key


class PassageTokens(models.Model):
    """One passage's token vectors, read only when it is among the best candidates."""

    key = models.CharField(primary_key=True, max_length=120)
    vectors = models.BinaryField()

    class Meta:
        app_label = "governance"

    def __str__(self) -> str:
        return self.key

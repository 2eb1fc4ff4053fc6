from django.db import models

from corpus.models.accounts import Collection


class InputChange(models.Model):
    """What changed in an input, kept until a job has dealt with it. See `corpus.pipeline`."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="input_changes")
    name = models.CharField(max_length=100)
    items = models.JSONField()

    def __str__(self) -> str:
        return f"Change to the {self.name}"

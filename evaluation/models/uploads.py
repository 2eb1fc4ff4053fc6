from django.db import models

from corpus.models import Collection
from groups.models import Kind


class Upload(models.Model):
    """The predictions of an outside tool."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="prediction_uploads")
    name = models.CharField(max_length=200)
    member_kind = models.CharField(max_length=10, choices=Kind, blank=True)
    # How many of the file's ids name nothing in the collection.
    unmatched = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = "file of predictions"

    def __str__(self) -> str:
        return self.name

    @property
    def choice(self) -> str:
        return f"upload:{self.pk}"


class Prediction(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="predictions", db_index=False)
    # Neither is a foreign key, since frozen gold outlives its groups and their members.
    group = models.BigIntegerField(null=True)
    # A document's id or a person's, by the upload's kind.
    member = models.BigIntegerField()
    phrases = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["upload", "member"])]

    def __str__(self) -> str:
        return f"{self.upload} on {self.member}"

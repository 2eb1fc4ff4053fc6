from django.db import models

from corpus.models import Job, User
from groups.models import Kind


class GoldRequest(models.Model):
    """Something that a job was asked to make of one source of gold."""

    gold = models.CharField(max_length=50)
    gold_label = models.CharField(max_length=300)
    # Empty for documents on their own.
    member_kind = models.CharField(max_length=10, choices=Kind, blank=True)
    split = models.CharField(max_length=100, blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
        ordering = ["-pk"]

    @property
    def noun(self) -> str:
        return "member" if self.member_kind else "document"

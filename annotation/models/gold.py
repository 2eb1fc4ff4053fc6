"""Curators' rulings, and the gold that is frozen after them."""

from django.db import models
from django.urls import reverse

from annotation.labels.sheet import LONGEST_PHRASE
from annotation.models.campaigns import Campaign, Item, ItemKind, MergeRule, PeerSnapshot
from corpus.models import Collection, Document, Person, User


class Ruling(models.Model):
    """A curator's word on a dispute. It outranks the merge rule, and edits nobody's work."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="rulings", db_index=False)
    phrase = models.CharField(max_length=LONGEST_PHRASE)
    # Set if the dispute is whether the two are one keyphrase.
    joined_to = models.CharField(max_length=LONGEST_PHRASE, blank=True)
    keep = models.BooleanField()
    curator = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    human_work = models.Q()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["item", "phrase", "joined_to"], name="one_ruling")
        ]

    def __str__(self) -> str:
        return self.phrase


class GoldVersion(models.Model):
    """A copy that never changes, whatever becomes of its campaign, documents, people or groups."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="gold_versions")
    campaign = models.ForeignKey(Campaign, models.SET_NULL, null=True, related_name="versions")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, choices=ItemKind)
    rule = models.CharField(max_length=10, choices=MergeRule)
    guidelines = models.TextField(blank=True)
    # The campaign's items that were left out.
    unfinished = models.PositiveIntegerField(default=0)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    human_work = models.Q()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(fields=["collection", "name"], name="one_gold_version_a_name")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("gold_version", args=[self.pk])


class GoldEntry(models.Model):
    """A stored `GoldItem`."""

    version = models.ForeignKey(GoldVersion, models.CASCADE, related_name="entries")
    document = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="+")
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    peers = models.ForeignKey(PeerSnapshot, models.RESTRICT, null=True, related_name="entries")
    # The id that the document or person had, by which `peers` and predictions know it.
    member_number = models.BigIntegerField(null=True)
    label = models.CharField(max_length=300)
    external_id = models.CharField(max_length=500, blank=True)
    split = models.CharField(max_length=100, blank=True)
    language = models.CharField(max_length=20)
    keyphrases = models.JSONField()
    by_annotator = models.JSONField()
    suggested_by = models.JSONField(null=True)
    texts = models.JSONField()
    # Pairs of a document's id and the digest of its `FrozenText`.
    papers = models.JSONField(default=list)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.label


class FrozenText(models.Model):
    """A document's text at the time of freezing. All versions that froze the same text share it."""

    collection = models.ForeignKey(
        Collection, models.CASCADE, related_name="frozen_texts", db_index=False
    )
    digest = models.CharField(max_length=32)
    # As `annotation.labels.gold` packs it.
    data = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "digest"], name="one_frozen_text")
        ]

    def __str__(self) -> str:
        return self.digest


class FrozenStatistics(models.Model):
    """Ranking among peers reads the whole collection's counts, which any edit would shift."""

    version = models.OneToOneField(GoldVersion, models.CASCADE, related_name="+")
    # The `SUMMARY_VERSION` of the code that counted them.
    counted_by = models.CharField(max_length=100)
    # `Statistics.to_bytes`, compressed.
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Statistics of {self.version}"

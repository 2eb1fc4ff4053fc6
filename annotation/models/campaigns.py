"""What is to be annotated, and by whom."""

from datetime import datetime, timedelta
from functools import cached_property

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotation.labels.gold import PeerList
from corpus.models import Collection, Document, Person, Role, User
from corpus.models.documents import DocumentQuerySet
from extraction.models import Run
from groups.models import Group, Kind

FINISHERS = models.Count("annotations", filter=models.Q(annotations__finished_at__isnull=False))


class ItemKind(models.TextChoices):
    DOCUMENT = "document", "Documents"
    MEMBER = "member", "Members within groups"


class MergeRule(models.TextChoices):
    UNION = "union", "Union: chosen by anyone"
    MAJORITY = "majority", "Majority: chosen by more than half"
    UNANIMITY = "unanimity", "Unanimity: chosen by everyone"


class Campaign(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="campaigns")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, choices=ItemKind)
    guidelines = models.TextField(blank=True)
    annotators = models.ManyToManyField(User, related_name="campaigns")
    per_item = models.PositiveSmallIntegerField(
        "annotators for each item", default=2, validators=[MinValueValidator(1)]
    )
    unaided_percent = models.PositiveSmallIntegerField(
        "items without suggestions (%)",
        default=10,
        validators=[MaxValueValidator(100)],
        help_text="Comparing these with the rest shows how much suggestions sway the gold.",
    )
    claim_minutes = models.PositiveSmallIntegerField(
        "minutes until an idle claim expires",
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(7 * 24 * 60)],
    )
    rule = models.CharField(max_length=10, choices=MergeRule, default=MergeRule.MAJORITY)
    is_open = models.BooleanField(default=True)
    # Its annotations are labels that came with the documents, so nobody can add to them.
    is_imported = models.BooleanField(default=False)
    suggesting_run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.pk])

    def claim_end(self) -> datetime:
        """When a claim that is made or renewed now will expire."""
        return timezone.now() + timedelta(minutes=self.claim_minutes)

    def able_annotators(self) -> models.QuerySet[User]:
        """Without those who were disabled, removed or demoted, or who came with an archive."""
        able = self.collection.seats.filter(role__gte=Role.ANNOTATOR).values("user")
        return self.annotators.filter(
            models.Q(pk__in=able) | models.Q(is_superuser=True), is_active=True
        )

    def stalled_items(self) -> "ItemQuerySet":
        """Those that would still lack annotators if everyone did all that is left for them."""
        able = list(self.able_annotators().values_list("pk", flat=True))
        dealt_with = models.Q(annotations__user__in=able) & ~models.Q(annotations__stage="open")
        left = len(able) - models.Count("annotations", filter=dealt_with)
        return self.items.alias(reachable=FINISHERS + left).filter(reachable__lt=self.per_item)

    def takes_work_from(self, user: User | None) -> bool:
        return self.is_open and user is not None and self.annotators.filter(pk=user.pk).exists()


class PeerSnapshotManager(models.Manager["PeerSnapshot"]):
    def get_queryset(self) -> models.QuerySet["PeerSnapshot"]:
        return super().get_queryset().defer("counts")


class PeerSnapshot(models.Model):
    """A group as it was when a campaign began. The group may change, or go; this does not."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="peer_snapshots")
    group = models.ForeignKey(Group, models.SET_NULL, null=True, related_name="+")
    # The group's id, by which uploaded predictions still name it after it has gone.
    group_number = models.BigIntegerField(null=True)
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, choices=Kind)
    # Pairs of a member's id and name.
    members = models.JSONField()
    # How many of them use each phrase, as `Peers.to_bytes` packs it.
    counts = models.BinaryField()

    objects = PeerSnapshotManager()

    class Meta:
        base_manager_name = "objects"

    def __str__(self) -> str:
        return self.name

    @cached_property
    def as_list(self) -> PeerList:
        member_ids = tuple(pk for pk, _ in self.members)
        return PeerList(self.group_id, self.name, self.kind, member_ids, self.pk)


class ItemQuerySet(models.QuerySet["Item"]):
    def reviewed_alone(self) -> "ItemQuerySet":
        return self.filter(campaign=None)

    def finished_by(self, fewest: int | models.F) -> "ItemQuerySet":
        return self.annotate(finished=FINISHERS).filter(finished__gte=fewest)

    def complete(self) -> "ItemQuerySet":
        """Those that as many people have finished as their campaign asks for."""
        return self.finished_by(models.F("campaign__per_item"))


class Item(models.Model):
    """A document, or a member among peers. Without a campaign, a document reviewed alone."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="items")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="items")
    label = models.CharField(max_length=300)
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="items")
    # A person may be merged into another. The item keeps the papers that it was about.
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    papers = models.ManyToManyField(Document, related_name="paper_items")
    peers = models.ForeignKey(PeerSnapshot, models.RESTRICT, null=True, related_name="items")
    # The id by which `peers` knows the member.
    member_number = models.BigIntegerField(null=True)
    is_unaided = models.BooleanField(default=False)
    # These are set when the item is first handed out, and are the same for all its annotators.
    language = models.CharField(max_length=20, blank=True)
    suggestion_pages = models.JSONField(default=list)
    suggestion_sources = models.JSONField(default=list)

    objects = ItemQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["document"], condition=models.Q(campaign=None), name="one_solo_item"
            )
        ]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("adjudicate", args=[self.pk])

    @property
    def documents(self) -> DocumentQuerySet:
        if self.document_id:
            return Document.objects.filter(pk=self.document_id)
        return self.papers.all().order_by(models.F("year").desc(nulls_last=True), "pk")

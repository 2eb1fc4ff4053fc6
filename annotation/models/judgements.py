"""What each person decided. It holds spellings and no phrase keys, which may be rebuilt."""

from dataclasses import fields

from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotation.labels.pool import PooledPhrase
from annotation.labels.sheet import LONGEST_ID, LONGEST_PHRASE, Decision
from annotation.models.campaigns import Item
from corpus.models import Collection, User


class Stage(models.TextChoices):
    OPEN = "open", "In progress"
    FINISHED = "finished"
    SKIPPED = "skipped"


class AnnotationQuerySet(models.QuerySet["Annotation"]):
    def finished(self) -> "AnnotationQuerySet":
        return self.filter(stage=Stage.FINISHED)

    def holding_a_place(self) -> "AnnotationQuerySet":
        claimed = models.Q(stage=Stage.OPEN, claimed_until__gt=timezone.now())
        return self.filter(models.Q(stage=Stage.FINISHED) | claimed)


class Annotation(models.Model):
    """One person's work on one item."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="annotations", db_index=False)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="annotations")
    # Imported labels have no account, and an account may go.
    annotator = models.TextField()
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.OPEN)
    claimed_until = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    comment = models.TextField(blank=True)
    seconds = models.FloatField(default=0)
    # The number of actions so far.
    version = models.PositiveIntegerField(default=0)
    # Each suggestion that was shown, with its method. Null for imported labels.
    shown = models.JSONField(null=True)
    # By document id, the digest and revision of the text at the time of finishing.
    texts = models.JSONField(default=dict)

    objects = AnnotationQuerySet.as_manager()
    human_work = ~models.Q(comment="")
    human_work_name = "comment"

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="one_annotation_each")]

    def __str__(self) -> str:
        return f"{self.annotator} on {self.item}"

    def get_absolute_url(self) -> str:
        return reverse("annotation", args=[self.pk])

    @property
    def collection(self) -> Collection:
        return self.item.collection

    @property
    def suggestions(self) -> list[str]:
        return [suggestion["phrase"] for suggestion in self.shown or ()]

    @property
    def unshown_page(self) -> list[PooledPhrase]:
        """The item's next suggestions, if it has any more."""
        shown, pages = self.suggestions, self.item.suggestion_pages
        return next((page for page in pages if page[0]["phrase"] not in shown), [])

    def note_shown(self, suggestions: list[PooledPhrase]) -> None:
        self.shown = [*(self.shown or ()), *suggestions]
        self.save(update_fields=["shown"])


class Judgement(models.Model):
    """A stored `Decision`."""

    annotation = models.ForeignKey(
        Annotation, models.CASCADE, related_name="judgements", db_index=False
    )
    phrase = models.CharField(max_length=LONGEST_PHRASE)
    accepted = models.BooleanField()
    replaces = models.CharField(max_length=LONGEST_PHRASE, blank=True)
    joined_to = models.CharField(max_length=LONGEST_PHRASE, blank=True)

    DECISION_FIELDS = tuple(field.name for field in fields(Decision))
    human_work = models.Q()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["annotation", "phrase"], name="one_judgement_a_phrase")
        ]

    def __str__(self) -> str:
        return self.phrase


class Action(models.Model):
    """A command that has arrived. The log makes resending harmless, and undoing possible."""

    annotation = models.ForeignKey(
        Annotation, models.CASCADE, related_name="actions", db_index=False
    )
    number = models.PositiveIntegerField()
    command_id = models.CharField(max_length=LONGEST_ID)
    tab = models.CharField(max_length=LONGEST_ID, blank=True)
    kind = models.CharField(max_length=10)
    phrase = models.CharField(max_length=LONGEST_PHRASE, blank=True)
    # For each phrase that it changed, the decision that there was before, or null.
    before = models.JSONField(default=dict)
    can_undo = models.BooleanField()
    # Why it changed nothing, if it was refused.
    refusal = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["annotation", "command_id"], name="command_once"),
            models.UniqueConstraint(fields=["annotation", "number"], name="actions_in_order"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.phrase}"

"""Reports, uploaded predictions and lessons.

A report keeps its own copy of the gold and the guesses, so it reads the same ever after.
"""

from django.db import models
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.urls import reverse

from annotation.models import Campaign, PeerSnapshot
from corpus.models import Collection, Document, Job, Person, User
from evaluation.metrics.matching import DEFAULT_MATCHING, AnswerKey, GoldPhrases
from evaluation.metrics.table import METRICS
from extraction.models import Run
from groups.models import Group, Kind, Tuning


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


class Report(GoldRequest):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="reports")
    # Each has a choice, name, method and provenance. Scores and guesses follow their order.
    contestants = models.JSONField()
    matching = models.CharField(max_length=20, default=DEFAULT_MATCHING)
    present_only = models.BooleanField(default=False)
    include_learned = models.BooleanField(default=False)
    unfinished = models.PositiveIntegerField(default=0)
    # The methods whose phrases annotators were shown.
    suggested = models.JSONField(default=list)
    summary = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Report on {self.gold_label}"

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])

    @property
    def names(self) -> list[str]:
        return [contestant["name"] for contestant in self.contestants]

    @property
    def choices(self) -> list[str]:
        return [contestant["choice"] for contestant in self.contestants]

    @property
    def metrics(self) -> list[str]:
        """Those that there were when it was made, in the order of its items' scores."""
        return list((self.summary or {}).get("metrics", METRICS))


class ItemStatus(models.TextChoices):
    WAITING = "waiting", "Not scored yet"
    SCORED = "scored", "Scored"
    LEARNED = "learned", "Left out: a model learned from it"
    NO_GOLD = "no_gold", "Left out: no gold to find"
    GONE = "gone", "Left out: deleted"


class ReportItemQuerySet(models.QuerySet["ReportItem"]):
    def scored(self) -> "ReportItemQuerySet":
        return self.filter(status=ItemStatus.SCORED)

    def worst_first(self, contestant: int, column: int) -> "ReportItemQuerySet":
        score = KT(f"scores__{contestant}__{column}")
        return self.order_by(Cast(score, models.FloatField()).asc(nulls_last=True), "pk")


class ReportItem(models.Model):
    """A document, or a member in a group."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="items")
    document = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="+")
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    group = models.ForeignKey(Group, models.SET_NULL, null=True, related_name="+")
    # As in `GoldItem`. With these, the three above only lead a reader to the present ones.
    member_number = models.BigIntegerField(null=True)
    papers = models.JSONField(null=True)
    peers = models.ForeignKey(PeerSnapshot, models.SET_NULL, null=True, related_name="+")
    label = models.CharField(max_length=600)
    status = models.CharField(max_length=10, choices=ItemStatus, default=ItemStatus.WAITING)
    gold = models.JSONField()
    chosen_by = models.JSONField(default=dict)
    had_suggestions = models.BooleanField(null=True)
    has_changed = models.BooleanField(default=False)
    has_failure = models.BooleanField(default=False)
    guesses = models.JSONField(default=list)
    # For each contestant, in the order of the report's metrics.
    scores = models.JSONField(default=list)
    # What else the summary adds up: see `evaluation.reports.job.Facts`.
    facts = models.JSONField(default=dict)

    objects = ReportItemQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("report_item", args=[self.pk])

    @property
    def collection(self) -> Collection:
        return self.report.collection

    @property
    def member_id(self) -> int:
        """0 once the member has been deleted, unless its gold was frozen."""
        return self.member_number or self.document_id or self.person_id or 0

    def answer(self, report: Report) -> AnswerKey:
        """The gold as the report counts it."""
        whole = AnswerKey.of(GoldPhrases(**self.gold), report.matching)
        return whole.only(self.facts["figures"]["in_text"]) if report.present_only else whole


class Study(models.Model):
    """A slower analysis of a report, made on request."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="studies", db_index=False)
    kind = models.CharField(max_length=20)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    tables = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["report", "kind"], name="one_study")]

    def __str__(self) -> str:
        return f"{self.kind} study of {self.report}"


class Measurement(models.Model):
    """What a study has found for one of its parts, kept until all are done."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="measurements", db_index=False)
    part = models.BigIntegerField()
    values = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "part"], name="one_measurement")]

    def __str__(self) -> str:
        return f"Part {self.part} of {self.study}"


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


class Lesson(GoldRequest):
    """One attempt to learn from gold. It has a run or a tuning only if that was better."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="lessons")
    # Set if a campaign's progress started it. Its run then serves that campaign alone.
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="lessons")
    # How many items had gold, how many the shipped model knew, and how many were learned from.
    offered = models.PositiveIntegerField(default=0)
    known = models.PositiveIntegerField(default=0)
    used = models.PositiveIntegerField(default=0)
    # Pairs of what was learned and its `Trial`.
    trials = models.JSONField(null=True)
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    previous_run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    tuning = models.ForeignKey(Tuning, models.SET_NULL, null=True, related_name="+")
    previous_tuning = models.ForeignKey(Tuning, models.SET_NULL, null=True, related_name="+")
    is_rolled_back = models.BooleanField(default=False)
    # The lesson whose model an upgrade outdated, and which this one repeats.
    repeats = models.ForeignKey("self", models.SET_NULL, null=True, related_name="repetitions")

    def __str__(self) -> str:
        return f"Learning from {self.gold_label}"

    def get_absolute_url(self) -> str:
        return reverse("lesson", args=[self.pk])

    @property
    def has_model(self) -> bool:
        return bool(self.run_id or self.tuning_id)

    @property
    def is_running(self) -> bool:
        return self.job is not None and self.job.is_active

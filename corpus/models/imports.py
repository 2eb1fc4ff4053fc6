from django.db import models
from django.urls import reverse

from corpus.models.accounts import Collection, User
from corpus.models.documents import Document
from corpus.models.jobs import Job, State


class Outcome(models.TextChoices):
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    CONFLICT = "conflict"
    REFUSED = "refused"


class Import(models.Model):
    """Files on their way into a collection, and afterwards the report of how it went."""

    class Stage(models.TextChoices):
        READING = "reading"
        PREVIEW = "preview", "Awaiting your check"
        STORING = "storing"
        DONE = "done"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=200)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.READING)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # People's corrections of how the files are read, and what came of reading them so.
    choices = models.JSONField(default=dict)
    encoding = models.CharField(max_length=40, blank=True)
    header_rows = models.JSONField(default=dict)
    findings = models.JSONField(default=dict)
    columns = models.JSONField(default=list)
    preview = models.JSONField(default=dict)
    counts = models.JSONField(default=dict)
    # The file being stored, and the newest document that was there before it.
    current_file = models.TextField(default="/")
    last_earlier_document = models.BigIntegerField(default=0)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    blinded = False

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def status(self) -> str:
        """Its stage, unless the job that was to end that stage has been cancelled or has failed."""
        at_work = self.stage in (self.Stage.READING, self.Stage.STORING)
        if at_work and self.job and self.job.state in (State.CANCELLED, State.FAILED):
            return self.job.state
        return self.stage

    @property
    def status_label(self) -> str:
        return self.get_stage_display() if self.status == self.stage else State(self.status).label

    @property
    def tally(self) -> dict[str, int]:
        return {outcome: self.counts.get(outcome, 0) for outcome in Outcome.values}

    @property
    def left_out(self) -> list[str]:
        return [column["name"] for column in self.columns if not column["field"]]


class UploadPart(models.Model):
    """A slice of an uploaded file. Here, every worker can reach it, and it goes with its import."""

    of = models.ForeignKey(Import, models.CASCADE, related_name="parts")
    file_number = models.PositiveIntegerField()
    file_name = models.CharField(max_length=255)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.file_name


class StagedBatch(models.Model):
    """Records and refusals that have been read, and wait for the preview to be confirmed."""

    of = models.ForeignKey(Import, models.CASCADE, related_name="staged", db_index=False)
    position = models.PositiveIntegerField()
    items = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["of", "position"], name="one_staged_batch")]

    def __str__(self) -> str:
        return f"Batch {self.position} of import {self.of_id}"


class ImportNote(models.Model):
    """A line of the report: a refusal, a conflict, or what changed in a document."""

    of = models.ForeignKey(Import, models.CASCADE, related_name="notes", db_index=False)
    outcome = models.CharField(max_length=10, choices=Outcome)
    file = models.TextField()
    line = models.PositiveIntegerField()
    cause = models.TextField()
    document = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="+")
    # A conflict's record is held here until somebody decides.
    record = models.JSONField(null=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["of", "outcome", "id"])]

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file

    @property
    def collection(self) -> Collection:
        return self.of.collection


class Fingerprint(models.Model):
    """A document's `likeness.Keys`, as it was imported."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True)
    collection = models.ForeignKey(
        Collection, models.CASCADE, related_name="fingerprints", db_index=False
    )
    key = models.CharField(max_length=16)
    title_opening = models.CharField(max_length=16, blank=True)
    text_opening = models.CharField(max_length=16, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["collection", column])
            for column in ("key", "title_opening", "text_opening")
        ]

    def __str__(self) -> str:
        return self.key

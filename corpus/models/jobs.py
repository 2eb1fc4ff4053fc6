from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from corpus.models.accounts import Collection, User


class State(models.TextChoices):
    WAITING = "waiting"
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (State.WAITING, State.QUEUED, State.RUNNING)


def silent_since() -> datetime:
    return timezone.now() - timedelta(seconds=settings.JOB_SILENCE_SECONDS)


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> "JobQuerySet":
        return self.filter(state__in=ACTIVE)


class Job(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="jobs")
    title = models.CharField(max_length=300)
    link = models.CharField(max_length=300, blank=True)
    params = models.JSONField(default=dict)
    key = models.CharField(max_length=100, blank=True)
    after = models.JSONField(default=list)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    served_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def can_retry(self) -> bool:
        return not self.is_active and (self.state != State.DONE or self.failed > 0)


class Batch(models.Model):
    """A small piece of a job. It is deleted when done; a failed one keeps its reason."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="batches", db_index=False)
    function = models.CharField(max_length=200)
    items = models.JSONField(default=list)
    # The model whose ids the items are, if any, so that a failure can be shown by name.
    model = models.CharField(max_length=100, blank=True)
    stage = models.PositiveIntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    # Attempts that ended with the whole worker, and are not held against the batch.
    interruptions = models.PositiveSmallIntegerField(default=0)
    claim = models.CharField(max_length=32, blank=True)
    worker = models.CharField(max_length=300, blank=True)
    heartbeat_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["job", "state", "stage", "id"]),
            models.Index(fields=["state", "heartbeat_at"]),
        ]

    def __str__(self) -> str:
        return f"Batch {self.pk} of job {self.job_id}"

    @property
    def object_id(self) -> int | None:
        """The id of the first item's row in `model`."""
        if not self.model:
            return None
        return self.items[0][0] if isinstance(self.items[0], list) else self.items[0]


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gte=silent_since())


class Worker(models.Model):
    name = models.CharField(max_length=300, primary_key=True)
    processes = models.PositiveSmallIntegerField()
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

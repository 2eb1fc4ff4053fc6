from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection, models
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
# The key of the job that deletes its own collection.
DELETION_JOB = "deletion"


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
        indexes = [models.Index(fields=["collection", "key", "id"], name="jobs_by_key")]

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
    """A small piece of a job, which one Celery task runs.

    It waits until it is among its job's next few, is queued while its message is with the broker,
    and is deleted when done. A failed one keeps its reason.
    """

    job = models.ForeignKey(Job, models.CASCADE, related_name="batches", db_index=False)
    step = models.CharField(max_length=200)
    is_slow = models.BooleanField(default=False)
    items = models.JSONField(default=list)
    # The model whose ids the items are, if any, so that a failure can be shown by name.
    model = models.CharField(max_length=100, blank=True)
    stage = models.PositiveIntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    # Attempts that ended with the whole worker, and are not held against the batch.
    interruptions = models.PositiveSmallIntegerField(default=0)
    # From when a queued batch's message may be taken for lost, and sent again.
    due_at = models.DateTimeField(null=True)
    # Only the process that knows a running batch's claim can write for it.
    claim = models.CharField(max_length=32, blank=True)
    worker = models.CharField(max_length=300, blank=True)
    task = models.CharField(max_length=36, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["job", "state", "stage", "id"]),
            models.Index(fields=["state", "due_at"], name="batches_due"),
        ]

    def __str__(self) -> str:
        return f"Batch {self.pk} of job {self.job_id}"

    @property
    def may_be_long(self) -> bool:
        return self.is_slow or not self.items

    @property
    def object_id(self) -> int | None:
        """The id of the first item's row in `model`."""
        if not self.model:
            return None
        return self.items[0][0] if isinstance(self.items[0], list) else self.items[0]


def heartbeat_folder() -> Path | None:
    """SQLite has one lock for all writes, which a step may hold. There, a heartbeat is a file."""
    if connection.vendor != "sqlite":
        return None
    return Path(connection.settings_dict["NAME"]).with_name("heartbeats")


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        since, beating = silent_since(), []
        for file in folder.glob("*") if (folder := heartbeat_folder()) else ():
            with suppress(FileNotFoundError):
                if file.stat().st_mtime >= since.timestamp():
                    beating.append(file.name)
        return self.filter(models.Q(seen_at__gte=since) | models.Q(name__in=beating))


class Worker(models.Model):
    name = models.CharField(max_length=300, primary_key=True)
    processes = models.PositiveSmallIntegerField()
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def beat(self) -> None:
        if folder := heartbeat_folder():
            folder.mkdir(exist_ok=True)
            (folder / self.name).touch()
        else:
            Worker.objects.filter(name=self.name).update(seen_at=timezone.now())

    def forget(self) -> None:
        Worker.objects.filter(name=self.name).delete()
        if folder := heartbeat_folder():
            (folder / self.name).unlink(missing_ok=True)

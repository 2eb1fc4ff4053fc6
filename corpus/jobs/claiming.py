"""Which batch a worker process takes next.

Jobs take turns, a batch each. Some batches cannot be short, so each worker also has a spare
process. It works only while all the others do, and only on small jobs that nobody is serving.
"""

import os
import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from corpus.jobs.steps import is_slow
from corpus.models import Batch, Job, State, Worker

WORKER_NAME_VARIABLE = "KPSITE_WORKER_NAME"
SMALL_JOB_ITEMS = 25


def heartbeat_seconds() -> float:
    return min(2, settings.JOB_SILENCE_SECONDS / 5)


def is_fully_busy(name: str) -> bool:
    """The lock makes a worker's processes claim one at a time. Dead ones are not counted."""
    if not (worker := Worker.objects.select_for_update().filter(name=name).first()):
        return False
    lately = timezone.now() - timedelta(seconds=3 * heartbeat_seconds())
    running = Batch.objects.filter(state=State.RUNNING, worker=name, heartbeat_at__gt=lately)
    return running.count() >= worker.processes


def jobs_in_turn() -> list[int]:
    queued = Batch.objects.filter(job=OuterRef("pk"), state=State.QUEUED)
    ready = Job.objects.active().filter(Exists(queued))
    in_turn = ready.order_by(F("served_at").asc(nulls_first=True), "pk")
    return list(in_turn.values_list("pk", flat=True))


def claim_batch() -> Batch | None:
    name = os.environ.get(WORKER_NAME_VARIABLE, "")
    for job_id in jobs_in_turn():
        with transaction.atomic():
            is_spare = is_fully_busy(name)
            job = Job.objects.select_for_update().filter(pk=job_id).first()
            queued = Batch.objects.filter(job=job_id, state=State.QUEUED)
            batch = queued.order_by("stage", "pk").first()
            if job and batch and (not is_spare or suits_spare(job, batch)):
                return take(job, batch, name)
    return None


def suits_spare(job: Job, batch: Batch) -> bool:
    return (
        job.total <= SMALL_JOB_ITEMS
        and not is_slow(batch.function)
        and not job.batches.filter(state=State.RUNNING).exists()
    )


def take(job: Job, batch: Batch, worker: str) -> Batch:
    job.state = batch.state = State.RUNNING
    job.served_at = batch.heartbeat_at = timezone.now()
    batch.job, batch.claim, batch.worker = job, secrets.token_hex(16), worker
    batch.attempts += 1
    job.save(update_fields=["state", "served_at"])
    batch.save()
    return batch

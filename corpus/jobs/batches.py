"""A batch's life: it is claimed, its step is run, and only the claim's holder says how it ended."""

import logging
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from celery.exceptions import SoftTimeLimitExceeded
from django.conf import settings
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F
from django.utils import timezone

from common.errors import InputError
from corpus.jobs.control import advance, end
from corpus.jobs.fence import fenced
from corpus.jobs.queues import send, time_limit, working_processes
from corpus.jobs.steps import Cancelled, Step, add_steps, function_of
from corpus.models import Batch, Job, State

logger = logging.getLogger(__name__)
ATTEMPTS_TOGETHER = 2
ATTEMPTS_ALONE = 5
INTERRUPTIONS = 25
# In spells of `JOB_SILENCE_SECONDS`.
LONGEST_REST = 16


def claim_batch(batch_id: int | None = None, worker: str = "", task: str = "") -> Batch | None:
    """This one, or the next in turn. A message that comes twice, or too late, finds nothing."""
    queued = Batch.objects.filter(state=State.QUEUED)
    in_turn = queued.order_by(F("job__served_at").asc(nulls_first=True), "job_id", "pk")
    if not (batch := (queued.filter(pk=batch_id) if batch_id else in_turn).first()):
        return None
    with transaction.atomic():
        job = Job.objects.select_for_update().filter(pk=batch.job_id).first()
        if not (job and (batch := queued.filter(pk=batch.pk).first())):
            return None
        job.state, job.served_at = State.RUNNING, timezone.now()
        job.save(update_fields=["state", "served_at"])
        batch.job, batch.state, batch.claim = job, State.RUNNING, secrets.token_hex(16)
        batch.worker, batch.task, batch.attempts = worker, task, batch.attempts + 1
        batch.save(update_fields=["state", "claim", "worker", "task", "attempts"])
    return batch


def run_batch(batch: Batch) -> None:
    try:
        with fenced(batch):
            following = function_of(batch.step)(batch.job, batch.items)
    except Cancelled:
        pass
    except InputError as error:
        fail(batch, str(error))
    except SoftTimeLimitExceeded:
        # It may have come in the middle of a query.
        connection.close()
        fail(batch, f"It was given up after {time_limit(batch):,} seconds.")
    except (OperationalError, InterfaceError) as error:
        logger.warning("%s will be tried again: %s", batch, error)
        connection.close_if_unusable_or_obsolete()
        try_again(batch, f"The database failed: {error}.")
    except OSError as error:
        logger.warning("%s failed: %s", batch, error)
        fail(batch, f"The worker's machine reported: {error}")
    except Exception as error:
        # Work on something that was deleted meanwhile breaks in many ways, and none is a fault.
        if Batch.objects.filter(pk=batch.pk, claim=batch.claim).exists():
            logger.exception("%s failed", batch)
        fail(batch, f"Unexpected {type(error).__name__}: {error}")
    else:
        succeed(batch, following or ())


def work_until_idle() -> None:
    """In this process, with no broker: for tests and benchmarks."""
    while batch := claim_batch():
        run_batch(batch)


@contextmanager
def _locked_job(batch: Batch) -> Iterator[Job | None]:
    """The batch's job, or None if the batch was cancelled, deleted or given to another worker."""
    with transaction.atomic():
        job = Job.objects.select_for_update().filter(pk=batch.job_id).first()
        if job and job.batches.filter(pk=batch.pk, claim=batch.claim).exists():
            yield job
            advance(job)
        else:
            yield None


def succeed(batch: Batch, following: Sequence[Step]) -> None:
    with _locked_job(batch) as job:
        if job:
            job.done += len(batch.items)
            if following:
                # A step's own sequel comes before whatever was to follow the step.
                stages = sum(len(step.cut()) + 1 for step in following)
                later = job.batches.filter(state=State.WAITING, stage__gt=batch.stage)
                later.update(stage=F("stage") + stages)
                add_steps(job, following, batch.stage + 1)
            batch.delete()


def fail(batch: Batch, reason: str) -> None:
    """Several items are tried again one by one, so that only the one at fault fails."""
    with _locked_job(batch) as job:
        if not job:
            return
        if len(batch.items) > 1:
            shared = {name: getattr(batch, name) for name in ("step", "is_slow", "model", "stage")}
            Batch.objects.bulk_create(
                Batch(job=job, items=[item], **shared) for item in batch.items
            )
            batch.delete()
            return
        batch.state, batch.claim, batch.error = State.FAILED, "", reason.replace("\0", "")[:2000]
        batch.save()
        if batch.items:
            job.failed += 1
        else:
            end(job, State.FAILED, batch.error)


def try_again(batch: Batch, reason: str) -> None:
    if batch.attempts >= (ATTEMPTS_TOGETHER if len(batch.items) > 1 else ATTEMPTS_ALONE):
        fail(batch, f"{reason} It was tried {batch.attempts} times.")
    else:
        _queue_again(batch, batch.attempts, batch.interruptions)


def resume(batch: Batch, reason: str) -> None:
    """After its whole worker was lost. A long step meets such crashes without causing them.

    One that does kill its own process does so every time, so its attempts are counted afresh.
    """
    if batch.may_be_long and batch.interruptions < INTERRUPTIONS:
        _queue_again(batch, 0, batch.interruptions + 1)
    else:
        try_again(batch, reason)


def _queue_again(batch: Batch, attempts: int, interruptions: int) -> None:
    """One that keeps dying rests ever longer, lest a bad spell use up its tries."""
    deaths = attempts + interruptions
    spells = min(2 ** (deaths - 3), LONGEST_REST if batch.may_be_long else 1) if deaths > 2 else 0
    due_at = timezone.now() + timedelta(seconds=spells * settings.JOB_SILENCE_SECONDS)
    counts = {"attempts": attempts, "interruptions": interruptions}
    with _locked_job(batch) as job:
        if job:
            row = job.batches.filter(pk=batch.pk)
            row.update(state=State.QUEUED, claim="", due_at=due_at, **counts)
            if not spells:
                send(list(row), is_heard=working_processes() > 0)

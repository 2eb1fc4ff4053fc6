"""How a claimed batch ends. Only the holder of its present claim can end it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from corpus.jobs.control import advance, end
from corpus.jobs.steps import Step, add_steps, may_be_long
from corpus.models import Batch, Job, State

ATTEMPTS_TOGETHER = 2
ATTEMPTS_ALONE = 5
INTERRUPTIONS = 25


@contextmanager
def locked_job(batch: Batch) -> Iterator[Job | None]:
    """The batch's job, or None if the batch was cancelled, deleted or given to another worker."""
    with transaction.atomic():
        job = Job.objects.select_for_update().filter(pk=batch.job_id).first()
        if job and job.batches.filter(pk=batch.pk, claim=batch.claim).exists():
            yield job
            advance(job)
        else:
            yield None


def succeed(batch: Batch, following: Sequence[Step]) -> None:
    with locked_job(batch) as job:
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
    with locked_job(batch) as job:
        if not job:
            return
        if len(batch.items) > 1:
            shared = {"function": batch.function, "model": batch.model, "stage": batch.stage}
            Batch.objects.bulk_create(
                Batch(job=job, items=[item], state=State.QUEUED, **shared) for item in batch.items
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
        return
    with locked_job(batch) as job:
        if job:
            job.batches.filter(pk=batch.pk).update(state=State.QUEUED, claim="")


def resume(batch: Batch, reason: str) -> None:
    """After its whole worker was lost. A long step meets such crashes without causing them.

    One that does kill its own process does so every time, so its attempts are counted afresh.
    """
    if not may_be_long(batch) or batch.interruptions >= INTERRUPTIONS:
        try_again(batch, reason)
        return
    counts = {"attempts": 0, "interruptions": batch.interruptions + 1}
    with locked_job(batch) as job:
        if job:
            job.batches.filter(pk=batch.pk).update(state=State.QUEUED, claim="", **counts)

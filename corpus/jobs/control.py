"""Starting, advancing, cancelling and retrying jobs. The database holds all their state."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from corpus.jobs.queues import send, working_processes
from corpus.jobs.steps import Step, StepFunction, add_steps
from corpus.models import Collection, Job, State, User
from corpus.models.jobs import ACTIVE


@transaction.atomic
def start_job(
    collection: Collection,
    title: str,
    function: StepFunction,
    params: dict[str, Any] | None = None,
    *,
    key: str = "",
    after: Sequence[str] = (),
    link: str = "",
    user: User | None = None,
) -> Job:
    """Queue a job whose first step is `function`.

    A collection's jobs with one key run one at a time, and a twin that has not started is reused.
    The job also waits while any job with a key in `after` is active.
    """
    params = params or {}
    unstarted = collection.jobs.active().filter(key=key, served_at=None)
    if key and (twin := unstarted.select_for_update().filter(params=params).first()):
        return twin
    job = Job.objects.create(
        collection=collection,
        title=title[:300],
        params=params,
        key=key,
        after=list(after),
        link=link,
        created_by=user,
    )
    add_steps(job, [Step(function)], stage=0)
    release_waiting(collection.pk)
    job.refresh_from_db()
    return job


def is_held_back(job: Job, active: Sequence[Job]) -> bool:
    return any(
        other.key in job.after
        or (other.key == job.key and (other.pk < job.pk or other.state != State.WAITING))
        for other in active
        if other.key and other.pk != job.pk
    )


@transaction.atomic
def release_waiting(collection_id: int) -> None:
    jobs = Job.objects.filter(collection=collection_id)
    # Whoever holds a skipped job's lock is changing it; the watcher comes back to it.
    waiting = list(jobs.filter(state=State.WAITING).select_for_update(skip_locked=True))
    active = list(jobs.active()) if waiting else []
    for job in waiting:
        if not is_held_back(job, active):
            job.state = State.QUEUED
            advance(job)


def advance(job: Job) -> None:
    """Send the next batches of the earliest stage, or end the job. The job is locked.

    It has one more under way than there are processes. So it can keep them all busy, and yet
    other jobs' messages soon get their turn.
    """
    if job.is_active:
        sent = job.batches.filter(state__in=[State.QUEUED, State.RUNNING])
        stages = list(sent.values_list("stage", flat=True))
        processes = working_processes()
        room = max(processes, 1) + 1 - len(stages)
        waiting = job.batches.filter(state=State.WAITING).order_by("stage", "pk")
        following = list(waiting[: max(room, 0)])
        if not (stages or following):
            end(job, State.DONE)
            return
        stage = stages[0] if stages else following[0].stage
        send([batch for batch in following if batch.stage == stage], is_heard=processes > 0)
    job.save()


def end(job: Job, state: State, error: str = "") -> None:
    job.state, job.error, job.finished_at = state, error, timezone.now()
    job.save()
    job.batches.filter(state__in=ACTIVE).update(state=State.CANCELLED, claim="")
    release_waiting(job.collection_id)


@transaction.atomic
def cancel_job(job_id: int) -> None:
    if job := Job.objects.select_for_update().active().filter(pk=job_id).first():
        end(job, State.CANCELLED)


@transaction.atomic
def retry_job(job_id: int) -> None:
    """Run again what failed or was cancelled. What is done stays done."""
    job = Job.objects.select_for_update().get(pk=job_id)
    if job.can_retry:
        job.batches.update(state=State.WAITING, attempts=0, interruptions=0, error="")
        job.state, job.failed, job.error, job.finished_at = State.WAITING, 0, "", None
        job.save()
        release_waiting(job.collection_id)

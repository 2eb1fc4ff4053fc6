"""Claiming a batch, running it under a heartbeat, and recording how it ended."""

import logging
import os
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.db.models import Exists, F, OuterRef
from django.utils import timezone
from django.utils.module_loading import import_string

from corpus.errors import InputError
from corpus.jobs import outcomes
from corpus.jobs.steps import Cancelled
from corpus.models import Batch, Job, State

logger = logging.getLogger(__name__)
WORKER_NAME_VARIABLE = "KPSITE_WORKER_NAME"


def heartbeat_seconds() -> float:
    return min(2, settings.JOB_SILENCE_SECONDS / 5)


def claim_batch() -> Batch | None:
    """Jobs take turns, a batch each, so that a long one cannot hold up a short one."""
    queued = Batch.objects.filter(state=State.QUEUED)
    ready = Job.objects.active().filter(Exists(queued.filter(job=OuterRef("pk"))))
    while job_id := (
        ready.order_by(F("served_at").asc(nulls_first=True), "pk")
        .values_list("pk", flat=True)
        .first()
    ):
        with transaction.atomic():
            job = Job.objects.select_for_update().filter(pk=job_id).first()
            if job and (batch := queued.filter(job=job).order_by("stage", "pk").first()):
                job.state = batch.state = State.RUNNING
                job.served_at = batch.heartbeat_at = timezone.now()
                batch.job, batch.claim = job, secrets.token_hex(16)
                batch.worker = os.environ.get(WORKER_NAME_VARIABLE, "")
                batch.attempts += 1
                job.save(update_fields=["state", "served_at"])
                batch.save()
                return batch
    return None


@contextmanager
def heartbeat(batch: Batch) -> Iterator[None]:
    over = threading.Event()

    def beat() -> None:
        while not over.wait(heartbeat_seconds()):
            with suppress(Error):
                claimed = Batch.objects.filter(pk=batch.pk, claim=batch.claim)
                claimed.update(heartbeat_at=timezone.now())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def run_batch(batch: Batch) -> None:
    try:
        with heartbeat(batch):
            following = import_string(batch.function)(batch.job, batch.items)
    except Cancelled:
        pass
    except InputError as error:
        outcomes.fail(batch, str(error))
    except (OperationalError, InterfaceError) as error:
        logger.warning("%s will be tried again: %s", batch, error)
        connection.close_if_unusable_or_obsolete()
        outcomes.try_again(batch, f"The database failed: {error}")
    except Exception as error:
        # Work on something that was deleted meanwhile breaks in many ways, and none is a fault.
        if Batch.objects.filter(pk=batch.pk, claim=batch.claim).exists():
            logger.exception("%s failed", batch)
        outcomes.fail(batch, f"Unexpected {type(error).__name__}: {error}")
    else:
        outcomes.succeed(batch, following or ())


def work_until_idle() -> None:
    while batch := claim_batch():
        run_batch(batch)

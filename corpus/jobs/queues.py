"""The broker's two queues, and what is sent on them: one message for each batch.

Some batches cannot be short, so each worker has a spare process, which only small jobs can take.
"""

import logging
from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from celery import bootsteps, current_app
from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from kombu.common import ignore_errors
from kombu.exceptions import KombuError

from corpus.models import Batch, State, Worker

logger = logging.getLogger(__name__)
BATCH_TASK = "corpus.run_batch"
BATCHES, SMALL_JOBS = "batches", "small"
SMALL_JOB_ITEMS = 25
SPARE_PROCESSES = 1
# A step that may be long has as much time as this many batches.
LONG_STEP = 48


def working_processes() -> int:
    return Worker.objects.alive().aggregate(all=Sum("processes", default=0))["all"]


def queue_of(batch: Batch) -> str:
    return SMALL_JOBS if batch.job.total <= SMALL_JOB_ITEMS and not batch.is_slow else BATCHES


def time_limit(batch: Batch) -> int:
    return settings.JOB_BATCH_SECONDS * (LONG_STEP if batch.may_be_long else 1)


def send(batches: Sequence[Batch], *, is_heard: bool = True) -> None:
    """Once the transaction commits. With no worker to hear, the first that starts sends them."""
    if not batches:
        return
    on_its_way = timedelta(seconds=settings.JOB_SILENCE_SECONDS / 6 if is_heard else 0)
    rows = Batch.objects.filter(pk__in=[batch.pk for batch in batches], state=batches[0].state)
    rows.update(state=State.QUEUED, due_at=timezone.now() + on_its_way)
    if is_heard:
        transaction.on_commit(partial(_publish, batches))


def _publish(batches: Sequence[Batch]) -> None:
    try:
        for batch in batches:
            # The soft limit raises an error in the step. The hard one kills a process that is deaf.
            limit = time_limit(batch)
            current_app.send_task(
                BATCH_TASK,
                [batch.pk],
                queue=queue_of(batch),
                soft_time_limit=limit,
                time_limit=limit + settings.JOB_SILENCE_SECONDS,
                ignore_result=True,
            )
    except (KombuError, OSError) as error:
        # Nothing is lost: each worker's watcher sends the message again.
        logger.warning("Could not reach the broker: %s", error)


class SpareConsumer(bootsteps.StartStopStep):
    """Takes one message at a time from the small jobs' queue, for the spare process.

    Celery's own consumer takes from both queues, as many as there are other processes. Kombu
    keeps one consumer of a queue for each connection, so this one has a connection of its own.
    """

    requires = ("celery.worker.consumer.tasks:Tasks",)

    def __init__(self, parent: Any, **options: Any) -> None:
        parent.initial_prefetch_count = settings.WORKER_PROCESSES
        self.connection: Any = None
        super().__init__(parent, **options)

    def start(self, parent: Any) -> None:
        self.connection = parent.connect()
        consumer = parent.app.amqp.TaskConsumer(
            self.connection,
            queues=[parent.app.amqp.queues[SMALL_JOBS]],
            on_message=parent.create_task_handler(),
            prefetch_count=SPARE_PROCESSES,
        )
        consumer.consume()

    def stop(self, parent: Any) -> None:
        if self.connection:
            ignore_errors(parent, self.connection.close)
        self.connection = None

    shutdown = stop

"""The broker's one duty: to tell idle workers that the database holds work."""

import logging

from celery import current_app
from django.db.models import Sum
from kombu.exceptions import KombuError

from corpus.models import Batch, State, Worker

logger = logging.getLogger(__name__)
WORK_TASK = "corpus.work"


def wake_workers() -> None:
    processes = Worker.objects.alive().aggregate(all=Sum("processes"))["all"] or 0
    # A process may be counted as busy for a batch that died with its predecessor.
    idle = max(min(processes, 1), processes - Batch.objects.filter(state=State.RUNNING).count())
    try:
        for _ in Batch.objects.filter(state=State.QUEUED).values("pk")[:idle]:
            current_app.send_task(WORK_TASK, ignore_result=True)
    except (KombuError, OSError) as error:
        # Nothing is lost: each worker's watcher sends the message again.
        logger.warning("Could not reach the broker: %s", error)

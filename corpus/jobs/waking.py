"""The broker's one duty: to tell idle workers that the database holds work."""

import logging

from celery import current_app
from django.db.models import Count, F, Sum
from kombu.exceptions import KombuError

from corpus.models import Batch, State, Worker

logger = logging.getLogger(__name__)
WORK_TASK = "corpus.work"
SPARE_PROCESSES = 1


def wake_workers(most: int | None = None) -> None:
    if not (queued := Batch.objects.filter(state=State.QUEUED).count()):
        return
    pools = Worker.objects.alive().aggregate(
        workers=Count("pk"), processes=Sum(F("processes") + SPARE_PROCESSES, default=0)
    )
    idle = pools["processes"] - Batch.objects.filter(state=State.RUNNING).count()
    # A process may be counted as busy for a batch that died with its predecessor,
    # and each worker's spare process may take a message and turn the work down.
    wanted = min(max(idle, 1), queued + pools["workers"]) if pools["workers"] else 0
    try:
        for _ in range(min(wanted, most or wanted)):
            current_app.send_task(WORK_TASK, ignore_result=True)
    except (KombuError, OSError) as error:
        # Nothing is lost: each worker's watcher sends the message again.
        logger.warning("Could not reach the broker: %s", error)

import logging
import os

from celery import Task, shared_task
from django.db import InterfaceError, OperationalError, close_old_connections

from corpus.jobs.batches import claim_batch, run_batch
from corpus.jobs.queues import BATCH_TASK

logger = logging.getLogger(__name__)


@shared_task(name=BATCH_TASK, bind=True)
def work_on(task: Task, batch_id: int) -> None:
    # Celery does not do this in a spawned process, which would keep a dead connection for ever.
    close_old_connections()
    try:
        if batch := claim_batch(batch_id, os.environ["KPSITE_WORKER_NAME"], task.request.id):
            run_batch(batch)
    except (OperationalError, InterfaceError) as error:
        logger.warning("The database failed, so batch %s will be sent again: %s", batch_id, error)

import logging

from celery import shared_task
from django.db import InterfaceError, OperationalError, close_old_connections

from corpus.jobs.waking import WORK_TASK
from corpus.jobs.working import work_until_idle

logger = logging.getLogger(__name__)


@shared_task(name=WORK_TASK)
def work() -> None:
    # Celery does not do this in a spawned process, which would keep a dead connection for ever.
    close_old_connections()
    try:
        work_until_idle()
    except (OperationalError, InterfaceError) as error:
        logger.warning("The database failed, and the watcher will wake us again: %s", error)

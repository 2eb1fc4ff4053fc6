"""Each worker's watcher: it shows that the worker lives, and recovers what crashes left behind."""

import logging
import os
import secrets
import socket
import threading
import time

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from corpus.jobs.control import release_waiting
from corpus.jobs.outcomes import try_again
from corpus.jobs.waking import wake_workers
from corpus.jobs.working import WORKER_NAME_VARIABLE, heartbeat_seconds
from corpus.models import Batch, Job, State, Worker
from corpus.models.jobs import silent_since

logger = logging.getLogger(__name__)


def recover() -> None:
    for batch in Batch.objects.filter(state=State.RUNNING, heartbeat_at__lt=silent_since()):
        try_again(batch, "The worker stopped while it was working on this.")
    waiting = Job.objects.filter(state=State.WAITING).values_list("collection", flat=True)
    for collection_id in set(waiting):
        release_waiting(collection_id)
    wake_workers()


def watch(name: str, processes: int) -> None:
    while True:
        try:
            fields = {"processes": processes, "seen_at": timezone.now()}
            if Worker.objects.update_or_create(name=name, defaults=fields)[1]:
                Worker.objects.filter(seen_at__lt=silent_since()).delete()
            recover()
        except Exception as error:
            logger.warning("The job watcher will try again: %s", error)
            connection.close()
        time.sleep(heartbeat_seconds())


def start_watching(processes: int) -> str:
    name = os.environ[WORKER_NAME_VARIABLE] = f"{socket.gethostname()}-{secrets.token_hex(4)}"
    threading.Thread(target=watch, args=[name, processes], daemon=True).start()
    return name


@transaction.atomic
def sign_off(name: str) -> None:
    """Hand a stopping worker's batches back at once, without counting the attempt."""
    Worker.objects.filter(name=name).delete()
    running = Batch.objects.filter(worker=name, state=State.RUNNING)
    running.update(state=State.QUEUED, claim="", attempts=F("attempts") - 1)

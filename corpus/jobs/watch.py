"""Each worker's watcher: it shows that the worker lives, and recovers what crashes left behind."""

import logging
import os
import secrets
import socket
import threading
import time
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import F, Q
from django.utils import timezone

from corpus.jobs.claiming import WORKER_NAME_VARIABLE, heartbeat_seconds
from corpus.jobs.control import release_waiting
from corpus.jobs.outcomes import resume, try_again
from corpus.jobs.steps import may_be_long
from corpus.jobs.waking import SPARE_PROCESSES, wake_workers
from corpus.models import Batch, Job, State, Worker
from corpus.models.jobs import silent_since

logger = logging.getLogger(__name__)
LONGEST_REST = 16


def died_alone(batch: Batch) -> bool:
    """Its process crashed or ran out of memory, while the rest of its worker went on."""
    halfway = timezone.now() - timedelta(seconds=settings.JOB_SILENCE_SECONDS / 2)
    return Worker.objects.filter(name=batch.worker, seen_at__gt=halfway).exists()


def has_rested(batch: Batch) -> bool:
    """A long step that keeps dying waits ever longer, lest a bad spell use up its tries."""
    deaths = batch.attempts + batch.interruptions if may_be_long(batch) else 0
    silences = min(2 ** max(0, deaths - 2), LONGEST_REST)
    since = timezone.now() - timedelta(seconds=silences * settings.JOB_SILENCE_SECONDS)
    return not batch.heartbeat_at or batch.heartbeat_at < since


def recover() -> None:
    silent = Batch.objects.filter(state=State.RUNNING, heartbeat_at__lt=silent_since())
    for batch in filter(has_rested, silent):
        outcome = try_again if died_alone(batch) else resume
        outcome(batch, "The worker stopped while it was working on this.")
    waiting = Job.objects.filter(state=State.WAITING).values_list("collection", flat=True)
    for collection_id in set(waiting):
        release_waiting(collection_id)


def watch(name: str, processes: int) -> None:
    while True:
        try:
            fields = {"processes": processes, "seen_at": timezone.now()}
            if Worker.objects.update_or_create(name=name, defaults=fields)[1]:
                Worker.objects.filter(seen_at__lt=silent_since()).delete()
            recover()
            wake_workers(most=processes + SPARE_PROCESSES)
        except Exception as error:
            logger.warning("The job watcher will try again: %s", error)
            connection.close()
        time.sleep(heartbeat_seconds())


def leaves_work_waiting(name: str) -> bool:
    """Whether this worker runs nothing, while queued batches have long gone unclaimed."""
    try:
        recent = Q(served_at__gte=silent_since()) | Q(created_at__gte=silent_since())
        neglected = Job.objects.active().exclude(recent).filter(batches__state=State.QUEUED)
        running = Batch.objects.filter(
            worker=name, state=State.RUNNING, heartbeat_at__gte=silent_since()
        )
        return neglected.exists() and not running.exists()
    except Error:
        connection.close()
        return False


def new_name() -> str:
    return f"{socket.gethostname()}-{secrets.token_hex(4)}"


def start_watching(name: str, processes: int) -> None:
    os.environ[WORKER_NAME_VARIABLE] = name
    threading.Thread(target=watch, args=[name, processes], daemon=True).start()


def is_alive_here() -> bool:
    return Worker.objects.alive().filter(name__startswith=f"{socket.gethostname()}-").exists()


@transaction.atomic
def sign_off(name: str) -> None:
    """Hand a stopping worker's batches back at once, without counting the attempt."""
    Worker.objects.filter(name=name).delete()
    running = Batch.objects.filter(worker=name, state=State.RUNNING)
    counts = {"attempts": F("attempts") - 1, "interruptions": F("interruptions") + 1}
    running.update(state=State.QUEUED, claim="", **counts)

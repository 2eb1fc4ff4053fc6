"""What a worker's main process does beside Celery: it shows that it lives, and mends what was lost.

A running batch has no heartbeat of its own. It lives as long as its worker does, and Celery there
still has its task. Each duty has a thread, since those that write may wait for a step's lock, and
the others are what frees that lock.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import timedelta

import psutil
from celery.worker import state as celery_state
from django.conf import settings
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from corpus.jobs.batches import resume, try_again
from corpus.jobs.control import release_waiting, retry_job
from corpus.jobs.queues import SMALL_JOBS, SPARE_PROCESSES, queue_of, send
from corpus.models import Batch, Job, State, Worker
from corpus.models.jobs import DELETION_JOB, silent_since

logger = logging.getLogger(__name__)
STOPPED = "The worker stopped while it was working on this."
STALLED_BEATS = 5
# In spells of `JOB_SILENCE_SECONDS`: how long a message may be thought to wait behind others.
LONGEST_QUEUE = 4


def heartbeat_seconds() -> float:
    return min(2, settings.JOB_SILENCE_SECONDS / 5)


class Watcher:
    def __init__(self, name: str, processes: int) -> None:
        self.worker = Worker(name=name, processes=processes)
        self.last_beat, self.steady_beats = 0.0, 0

    def start(self) -> None:
        threading.Thread(target=kill_stalled_children, daemon=True).start()
        for duty in (self.beat, self.mend):
            threading.Thread(target=_repeat, args=[duty], daemon=True).start()

    def beat(self) -> None:
        self.worker.beat()
        self.steady_beats = 0 if self.has_paused() else self.steady_beats + 1
        self.last_beat = time.time()
        end_transactions_of_the_dead()

    def has_paused(self) -> bool:
        return time.time() - self.last_beat > settings.JOB_SILENCE_SECONDS / 2

    def mend(self) -> None:
        name, processes = self.worker.name, self.worker.processes
        fields = {"processes": processes, "seen_at": timezone.now()}
        Worker.objects.get_or_create(name=name, defaults=fields)
        # What silenced us, such as a restart of the database, may have silenced the others too.
        if self.steady_beats >= 2 and not self.has_paused():
            take_over_from_the_dead()
        retry_lost_tasks(name, _tasks_at_hand)
        restart_jobs()
        send_again(idle=processes + SPARE_PROCESSES - len(_tasks_at_hand()))


def _repeat(duty: Callable[[], None]) -> None:
    while True:
        try:
            duty()
        except Exception as error:
            logger.warning("The job watcher will try again: %s", error)
            connection.close()
        time.sleep(heartbeat_seconds())


def _tasks_at_hand() -> set[str]:
    """Celery reserves a task before a process can claim its batch, and until it has ended."""
    return {each.id for each in (*celery_state.reserved_requests, *celery_state.active_requests)}


def kill_stalled_children() -> None:
    """A stopped process keeps its locks. Whoever started it starts another."""
    stalled: Counter[psutil.Process] = Counter()
    while True:
        time.sleep(heartbeat_seconds())
        before, stalled = stalled, Counter()
        for child in psutil.Process().children():
            with suppress(psutil.Error):
                if child.status() in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP):
                    stalled[child] = before[child] + 1
                if stalled[child] >= STALLED_BEATS:
                    logger.warning("Process %s has stalled, and is killed.", child.pid)
                    child.kill()


def end_transactions_of_the_dead() -> None:
    """PostgreSQL keeps the locks of a frozen or unplugged machine until it is told otherwise."""
    if connection.vendor != "postgresql":
        return
    alive = [f"kpsite worker {worker.name}" for worker in Worker.objects.alive()]
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND usename = current_user "
            "AND starts_with(application_name, 'kpsite worker ') AND application_name <> ALL(%s) "
            "AND xact_start < now() - make_interval(secs => %s)",
            [alive, settings.JOB_SILENCE_SECONDS],
        )


def take_over_from_the_dead() -> None:
    running = list(Batch.objects.filter(state=State.RUNNING))
    alive = set(Worker.objects.alive().values_list("name", flat=True))
    for batch in running:
        if batch.worker not in alive:
            resume(batch, STOPPED)
    for worker in Worker.objects.exclude(name__in=alive).filter(seen_at__lt=silent_since()):
        worker.forget()


def retry_lost_tasks(name: str, tasks_at_hand: Callable[[], Collection[str]]) -> None:
    """Their process was killed, or could not tell the database how they ended."""
    for batch in Batch.objects.filter(state=State.RUNNING, worker=name):
        if batch.task not in tasks_at_hand():
            try_again(batch, STOPPED)


def restart_jobs() -> None:
    waiting = Job.objects.filter(state=State.WAITING).values_list("collection", flat=True)
    for collection_id in set(waiting):
        release_waiting(collection_id)
    # Nobody can see these to press Retry.
    deletions = Job.objects.filter(state=State.FAILED, key=DELETION_JOB)
    for job in deletions.filter(finished_at__lt=silent_since()):
        retry_job(job.pk)


def send_again(idle: int) -> None:
    """A message that an idle process has not been given is lost. Sending one twice does no harm."""
    now = timezone.now()
    long_ago = now - timedelta(seconds=LONGEST_QUEUE * settings.JOB_SILENCE_SECONDS)

    def is_lost(batch: Batch) -> bool:
        could_run = idle > (0 if queue_of(batch) == SMALL_JOBS else SPARE_PROCESSES)
        return could_run or (batch.due_at or now) < long_ago

    due = Batch.objects.filter(state=State.QUEUED, due_at__lte=now).select_related("job")
    for batch in filter(is_lost, due.order_by("pk")):
        send([batch])


@transaction.atomic
def sign_off(name: str) -> None:
    """Hand a stopping worker's batches back at once, without counting the attempt."""
    Worker(name=name).forget()
    running = Batch.objects.filter(worker=name, state=State.RUNNING)
    counts = {"attempts": F("attempts") - 1, "interruptions": F("interruptions") + 1}
    running.update(state=State.QUEUED, claim="", due_at=timezone.now(), **counts)

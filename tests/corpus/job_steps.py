"""Steps for the job tests, importable by a real worker. They leave their marks as collections."""

import os
import signal
import time

import psutil
from django.conf import settings
from django.db import transaction

from common.errors import InputError
from corpus.jobs.steps import Step, step
from corpus.models import Collection


@step("test.plan")
def plan(job, _):
    return [Step(note, job.params["items"], job.params.get("size", 2)), Step(finish)]


@step("test.note")
def note(job, items):
    if "bad" in items:
        raise InputError("This one is bad.")
    if "deadly" in items:
        os.kill(os.getpid(), signal.SIGKILL)
    if "deaf" in items:
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    if {"endless", "deaf"} & set(items):
        time.sleep(3600)
    for item in items:
        Collection.objects.get_or_create(name=item, description="noted")


@step("test.finish")
def finish(job, _):
    Collection.objects.get_or_create(name=f"finished {job.title}", description="noted")


@step("test.take_memory")
def take_memory(job, _):
    assert b"x" * (1024 * settings.CELERY_WORKER_MAX_MEMORY_PER_CHILD)
    Collection.objects.create(name=os.getpid(), description="noted")


@step("test.broken")
def broken(job, _):
    raise InputError("Nothing to plan.")


@step("test.linger", slow=True)
def linger(job, _):
    """Until a collection with the job's title appears."""
    Collection.objects.create(name=f"began {job.title}", description="noted")
    while not Collection.objects.filter(name=job.title).exists():
        time.sleep(0.05)


@step("test.hold_lock")
def hold_lock(job, _):
    with transaction.atomic():
        Collection.objects.filter(pk=job.collection_id).update(description="locked")
        time.sleep(job.params["seconds"])
    Collection.objects.create(name="held", description="noted")


@step("test.stall")
def stall(job, _):
    """The first time, it stops its process, or its whole worker, inside a transaction."""
    is_first = job.batches.filter(attempts=1, interruptions=0).exists()
    with transaction.atomic():
        Collection.objects.filter(pk=job.collection_id).update(description="locked")
        Collection.objects.create(name="stalled" if is_first else "went on", description="noted")
        if is_first:
            if job.params["whole"]:
                psutil.Process().parent().suspend()
            psutil.Process().suspend()


def noted():
    marks = Collection.objects.filter(description="noted")
    return list(marks.order_by("pk").values_list("name", flat=True))

"""Steps for the job tests, importable by a real worker. They leave their marks as collections."""

import os
import signal

from django.conf import settings

from common.errors import InputError
from corpus.jobs.steps import Step
from corpus.models import Collection


def plan(job, _):
    return [Step(note, job.params["items"], job.params.get("size", 2)), Step(finish)]


def note(job, items):
    if "bad" in items:
        raise InputError("This one is bad.")
    if "deadly" in items:
        os.kill(os.getpid(), signal.SIGKILL)
    for item in items:
        Collection.objects.get_or_create(name=item, description="noted")


def finish(job, _):
    Collection.objects.get_or_create(name=f"finished {job.title}", description="noted")


def take_memory(job, _):
    assert b"x" * (1024 * settings.CELERY_WORKER_MAX_MEMORY_PER_CHILD)
    Collection.objects.create(name=os.getpid(), description="noted")


def broken(job, _):
    raise InputError("Nothing to plan.")


def noted():
    marks = Collection.objects.filter(description="noted")
    return list(marks.order_by("pk").values_list("name", flat=True))

"""Deleting a collection: it is hidden at once, and a job deletes its rows a few at a time."""

import time
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

from django.db import transaction
from django.db.models import (
    CASCADE,
    RESTRICT,
    BinaryField,
    FileField,
    ManyToOneRel,
    Model,
    QuerySet,
)

from common.storage import dropping_files
from corpus.jobs.control import cancel_job, start_job
from corpus.jobs.fence import unfenced
from corpus.jobs.steps import Step, step
from corpus.models import Collection, Job
from corpus.models.jobs import DELETION_JOB

ROWS_A_WRITE = 200
BLOBS_A_WRITE = 25
SECONDS_A_BATCH = 0.5


@transaction.atomic
def start_deleting(collection: Collection) -> None:
    Collection.objects.filter(pk=collection.pk).update(is_deleted=True, published=False)
    _cancel_other_jobs(collection)
    collection.seats.all().delete()
    collection.invitations.all().delete()
    start_job(collection, f"Delete {collection}", delete_rows, key=DELETION_JOB)


def _cancel_other_jobs(collection: Collection) -> None:
    for job in collection.jobs.active().exclude(key=DELETION_JOB):
        cancel_job(job.pk)


@step("collections.delete", slow=True)
def delete_rows(job: Job, _: list[Any]) -> list[Step]:
    # A request that was under way may have started one since.
    _cancel_other_jobs(job.collection)
    deadline = time.monotonic() + SECONDS_A_BATCH
    for rows in _held_by(Collection, [job.collection_id], job):
        with (
            transaction.atomic(),
            dropping_files() if _has(rows.model, FileField) else nullcontext(),
        ):
            rows.only("pk").delete()
        if time.monotonic() > deadline:
            return [Step(delete_rows)]
    with unfenced(), transaction.atomic():
        job.collection.delete()
    return []


def _held_by(model: type[Model], ids: list[Any], job: Job) -> Iterator[QuerySet[Any]]:
    """What goes with these rows, leaves first, so that no one deletion cascades far.

    The caller deletes each lot before it asks for the next.
    """
    for relation in model._meta.get_fields(include_hidden=True):
        if not isinstance(relation, ManyToOneRel) or relation.on_delete not in (CASCADE, RESTRICT):
            continue
        child = relation.field.model
        held = child._base_manager.filter(**{f"{relation.field.name}__in": ids}).order_by()
        if child is Job:
            held = held.exclude(pk=job.pk)
        size = BLOBS_A_WRITE if _has(child, BinaryField) else ROWS_A_WRITE
        while lot := list(held.values_list("pk", flat=True)[:size]):
            if child is not model:
                yield from _held_by(child, lot, job)
            yield child._base_manager.filter(pk__in=lot)


def _has(model: type[Model], kind: type) -> bool:
    return any(isinstance(field, kind) for field in model._meta.concrete_fields)

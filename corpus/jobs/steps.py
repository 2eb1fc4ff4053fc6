"""Describing work.

A step's function is called as `function(job, items)`, once for each batch of its items, and must
be safe to run twice. It may return the steps that follow, which run one after another.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import Model
from django.utils.module_loading import import_string

from common.batches import in_batches
from corpus.models import Batch, Job, State

StepFunction = Callable[[Job, list[Any]], "Sequence[Step] | None"]
F = TypeVar("F", bound=Callable[..., object])


class Cancelled(Exception):
    pass


def slow(function: F) -> F:
    """Marks a step that may take minutes at a stretch, so that no spare process takes it on."""
    vars(function)["is_slow"] = True
    return function


def step(name: str, slow: bool = False) -> Callable[[F], F]:
    return globals()["slow"] if slow else lambda function: function


def is_slow(path: str) -> bool:
    # A step that an upgrade has removed fails as soon as it is run.
    with suppress(ImportError):
        return hasattr(import_string(path), "is_slow")
    return False


def may_be_long(batch: Batch) -> bool:
    return not batch.items or is_slow(batch.function)


@dataclass(frozen=True)
class Step:
    function: StepFunction
    items: Sequence[Any] | None = None
    """JSON values. An item that fails does so alone; a step without items fails its job."""
    batch_size: int = 1
    model: type[Model] | None = None
    """Given when each item is an id, or a list that starts with one, to show failures by name."""
    in_order: bool = False
    """Run the batches one at a time, instead of on all free workers."""

    def cut(self) -> list[list[Any]]:
        return [[]] if self.items is None else list(in_batches(self.items, self.batch_size))


def add_steps(job: Job, steps: Sequence[Step], stage: int) -> None:
    """Store the steps' batches, to wait until their stage comes. The caller saves the job."""
    batches = []
    for step in steps:
        function = f"{step.function.__module__}.{step.function.__name__}"
        model = step.model._meta.label if step.model else ""
        for items in step.cut():
            batches.append(Batch(job=job, function=function, items=items, model=model, stage=stage))
            job.total += len(items)
            stage += step.in_order
        stage += 1
    Batch.objects.bulk_create(batches, batch_size=500)


def report_progress(job: Job, done: int, total: int) -> None:
    """For a long step without items. Raises `Cancelled`, which ends the step, if the job was."""
    if not Job.objects.filter(pk=job.pk, state=State.RUNNING).update(done=done, total=total):
        raise Cancelled

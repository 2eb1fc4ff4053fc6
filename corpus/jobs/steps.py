"""Describing work.

A step's function is called as `function(job, items)`, once for each batch of its items, and must
be safe to run twice. It may return the steps that follow, which run one after another.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from django.conf import settings
from django.db.models import Model

from common.batches import in_batches
from common.errors import InputError
from corpus.models import Batch, Job, State

StepFunction = Callable[[Job, list[Any]], "Sequence[Step] | None"]
F = TypeVar("F", bound=StepFunction)


class Cancelled(Exception):
    """Ends a step whose job was cancelled, or whose batch was given to another process."""


class Declaration(NamedTuple):
    name: str
    is_slow: bool


_declared: dict[StepFunction, Declaration] = {}


def step(name: str, *, slow: bool = False) -> Callable[[F], F]:
    """Declares a step's function, in a module that `CELERY_IMPORTS` lists.

    Batches are stored under the name, so only a migration may change it. A `slow` step may take
    minutes at a stretch: it has the long time limit, and never takes the small jobs' process.
    """

    def declare(function: F) -> F:
        if any(name == other.name for other in _declared.values()):
            raise ValueError(f"Two steps are named {name}")
        _declared[function] = Declaration(name, slow)
        return function

    return declare


def function_of(name: str) -> StepFunction:
    for module in settings.CELERY_IMPORTS:
        import_module(module)
    for function, declaration in _declared.items():
        if declaration.name == name:
            return function
    raise InputError(f"The worker knows no step “{name}”. Does it run another version of kpsite?")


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
    for each in steps:
        name, is_slow = _declared[each.function]
        model = each.model._meta.label if each.model else ""
        for items in each.cut():
            batches.append(
                Batch(job=job, step=name, is_slow=is_slow, items=items, model=model, stage=stage)
            )
            job.total += len(items)
            stage += each.in_order
        stage += 1
    Batch.objects.bulk_create(batches, batch_size=500)


def report_progress(job: Job, done: int, total: int) -> None:
    """For a long step without items. Raises `Cancelled`, which ends the step, if the job was."""
    if not Job.objects.filter(pk=job.pk, state=State.RUNNING).update(done=done, total=total):
        raise Cancelled

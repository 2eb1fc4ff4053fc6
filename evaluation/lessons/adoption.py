"""Putting what was learned to use, and taking it back."""

from typing import Any

from django.db import transaction

from annotation.models import Campaign
from corpus.errors import InputError
from corpus.models import Collection, User
from evaluation.models import Lesson
from extraction.methods import DEFAULT_METHOD
from extraction.models import Run
from extraction.runs.recipes import extractor_of
from extraction.runs.starting import make_default
from groups.methods.contrast_model import ContrastModel, shipped_model
from groups.models import Tuning
from groups.store.tuning import activate_tuning, active_tuning, save_tuning


def learned_by(tuning: Tuning | None) -> dict[str, Any]:
    if not tuning:
        return {"model": None, "alpha": None, "learned_from": {}}
    model = bytes(tuning.model) if tuning.model else None
    return {"model": model, "alpha": tuning.alpha, "learned_from": tuning.learned_from}


def retune(collection: Collection, name: str, user: User | None, **changes: Any) -> None:
    """Change part of the tuning in use, and keep the rest."""
    now = active_tuning(collection)
    kept: dict[str, Any] = learned_by(now) | {"method": now.method if now else ""}
    activate_tuning(collection, save_tuning(collection, name, user=user, **kept | changes))


def run_in_use(lesson: Lesson) -> Run | None:
    """The run that the lesson's would replace."""
    suggesting = lesson.campaign and lesson.campaign.suggesting_run
    return suggesting or Run.objects.default_of(lesson.collection)


def is_in_use(lesson: Lesson) -> bool:
    if tuning := lesson.tuning:
        now = active_tuning(lesson.collection)
        return bool(now and (now.model_version, now.alpha) == (tuning.model_version, tuning.alpha))
    return lesson.run is not None and lesson.run == run_in_use(lesson)


def can_run(run: Run) -> bool:
    """Only a ranker's model is tied to a version. Other methods are left unloaded."""
    try:
        if run.method == DEFAULT_METHOD:
            extractor_of(run)
    except InputError:
        return False
    return True


def is_outdated(lesson: Lesson) -> bool:
    """Whether its model was learned on top of one that is no longer shipped."""
    if lesson.tuning and (stored := lesson.tuning.model):
        # Learning adds trees after the shipped ones.
        leaves = ContrastModel.from_bytes(stored).forest.leaves.tobytes()
        return not leaves.startswith(shipped_model().forest.leaves.tobytes())
    return lesson.run is not None and not can_run(lesson.run)


@transaction.atomic
def adopt(lesson: Lesson, user: User | None = None) -> None:
    if not lesson.has_model:
        raise InputError("Only a model that proved better can be adopted.")
    if is_in_use(lesson):
        return
    if is_outdated(lesson):
        raise InputError("An upgrade has outdated this model. Learn from its gold again.")
    if lesson.tuning:
        lesson.previous_tuning = active_tuning(lesson.collection)
        retune(lesson.collection, lesson.tuning.name, user, **learned_by(lesson.tuning))
    else:
        lesson.previous_run = (
            lesson.campaign.suggesting_run if lesson.campaign else run_in_use(lesson)
        )
        _use(lesson, lesson.run)
    lesson.is_rolled_back = False
    lesson.save()


@transaction.atomic
def roll_back(lesson: Lesson, user: User | None = None) -> None:
    if not is_in_use(lesson):
        raise InputError("This model is not in use, so there is nothing to roll back.")
    if lesson.tuning:
        retune(lesson.collection, "Rolled back", user, **learned_by(lesson.previous_tuning))
    else:
        previous = lesson.previous_run
        _use(lesson, previous if previous and can_run(previous) else None)
    lesson.is_rolled_back = True
    lesson.save()


def _use(lesson: Lesson, run: Run | None) -> None:
    if campaign := lesson.campaign:
        campaign.suggesting_run = run
        Campaign.objects.filter(pk=campaign.pk).update(suggesting_run=run)
    else:
        make_default(run or lesson.collection.runs.get(method=DEFAULT_METHOD, is_automatic=True))

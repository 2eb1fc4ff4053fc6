"""What a finished lesson found."""

from collections.abc import Iterator
from dataclasses import dataclass

from evaluation.learning.judging import FOLDS, MEASURE, Trial
from evaluation.models import Lesson
from evaluation.tables.table import Table, percent


@dataclass(frozen=True)
class Finding:
    subject: str
    trial: Trial
    curve: Table | None


def findings_of(lesson: Lesson) -> Iterator[Finding]:
    for number, (subject, stored) in enumerate(lesson.trials or (), 1):
        trial = Trial(**stored)
        curve = Table(
            f"curve-{number}",
            "Learning curve",
            f"The {MEASURE} on {lesson.noun}s that the model had not seen, by {FOLDS}-fold "
            "cross-validation. At 0 nothing has been learned.",
            [f"{lesson.noun.capitalize()}s learned from", "Learned", "Default at the time"],
            [[size, percent(score), percent(trial.current or 0)] for size, score in trial.curve],
            chart="lines",
            unit=f"{MEASURE}, %",
        )
        yield Finding(subject, trial, curve if trial.curve else None)

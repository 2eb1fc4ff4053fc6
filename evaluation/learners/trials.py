"""Whether what was learned should replace what is in use."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Self

import numpy as np

from evaluation.metrics.matching import AnswerKey
from evaluation.metrics.table import f1_at
from evaluation.statistics import LEVEL, compare, p_text

Guesses = Sequence[Sequence[str]]
FOLDS = 5
FEWEST_ITEMS = 10
CUTOFFS = (5, 10)
MEASURE = "mean of F1@5 and F1@10"
LEAST_GAIN = 0.005
STRANGERS = 10
BELONGING_LEVEL = 0.001
SHARES_OF_CURVE = (1 / 8, 1 / 4, 1 / 2, 1)


@dataclass(frozen=True)
class Trial:
    """Scores are on items that the model had not seen."""

    is_better: bool
    verdict: str
    current: float | None = None
    learned: float | None = None
    curve: list[tuple[int, float]] = field(default_factory=list)
    """How many items were learned from, and the score that this gave."""

    def admitting(self, seen: int) -> Self:
        """That the model in use had learned from so many of the items."""
        if not seen or self.current is None:
            return self
        caveat = f"The default had learned from {seen:,} of these, which flatters it."
        return replace(self, verdict=f"{self.verdict} {caveat}")


def too_few(items: int) -> Trial:
    return Trial(False, f"Learning needs at least {FEWEST_ITEMS} items with gold, and has {items}.")


def quality(guesses: Sequence[str], answer: AnswerKey) -> float:
    return fmean(f1_at(cutoff, guesses, answer) for cutoff in CUTOFFS)


def qualities(guesses: Guesses, answers: Sequence[AnswerKey]) -> list[float]:
    return [quality(*pair) for pair in zip(guesses, answers, strict=True)]


def folds_of(identities: Sequence[object], seed: int) -> list[int]:
    """Even folds, in which equal identities stay together."""
    distinct = list(dict.fromkeys(identities))
    folds = dict(zip(distinct, np.random.default_rng(seed).permutation(len(distinct)), strict=True))
    return [int(folds[identity]) % FOLDS for identity in identities]


def training_sets(folds: Sequence[int], fold: int, seed: int) -> list[list[int]]:
    """For each point of the learning curve, the items to learn from when `fold` is held out."""
    order = np.random.default_rng(seed).permutation(len(folds)).tolist()
    others = [item for item in order if folds[item] != fold]
    return [others[: max(1, round(share * len(others)))] for share in SHARES_OF_CURVE]


def curve_of(stages: Sequence[Guesses], answers: Sequence[AnswerKey]) -> list[tuple[int, float]]:
    """`stages` has the guesses made before learning, and then those for each training set."""
    trained = len(answers) * (FOLDS - 1) / FOLDS
    sizes = [0, *(max(1, round(share * trained)) for share in SHARES_OF_CURVE)]
    return [(n, fmean(qualities(each, answers))) for n, each in zip(sizes, stages, strict=True)]


def judge(current: Guesses, stages: Sequence[Guesses], answers: Sequence[AnswerKey]) -> Trial:
    old, new = qualities(current, answers), qualities(stages[-1], answers)
    gain, test = fmean(new) - fmean(old), compare(new, old)
    scores = f"It scores {100 * fmean(new):.1f} against the default's {100 * fmean(old):.1f}"
    is_better = False
    if gain < LEAST_GAIN or test.p is None:
        verdict = f"{scores}, which is no gain to speak of."
    elif test.p >= LEVEL:
        verdict = f"{scores}, but that could be chance ({test.test}, {p_text(test.p)})."
    elif not belongs(stages[-1], answers):
        verdict = (
            f"{scores}, but it does about as well against the gold of other items. "
            "Check that each item has its own keyphrases."
        )
    else:
        is_better, verdict = True, f"{scores}, a significant gain ({test.test}, {p_text(test.p)})."
    return Trial(is_better, verdict, fmean(old), fmean(new), curve_of(stages, answers))


def belongs(guesses: Guesses, answers: Sequence[AnswerKey]) -> bool:
    """Gold that was dealt to the wrong items still rewards guessing its commonest phrases.

    Such a model wins cross-validation, but fits a stranger's gold as well as an item's own.
    """
    random = np.random.default_rng(0)
    own, count = qualities(guesses, answers), len(answers)
    strangers = (np.arange(count) + random.integers(1, count, (STRANGERS, count))) % count
    others = np.mean([qualities(guesses, [answers[n] for n in row]) for row in strangers], axis=0)
    p = compare(own, others).p
    return fmean(own) > others.mean() and p is not None and p < BELONGING_LEVEL

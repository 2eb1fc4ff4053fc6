"""Learning `contrast` and alpha from group gold, each judged by cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from common.errors import InputError
from evaluation.learners.trials import (
    CUTOFFS,
    FEWEST_ITEMS,
    FOLDS,
    Trial,
    folds_of,
    judge,
    qualities,
    too_few,
    training_sets,
)
from evaluation.metrics.matching import AnswerKey, GoldPhrases
from groups.methods.base import Background
from groups.methods.contrast_learning import Case, fit_contrast
from groups.methods.contrast_model import ContrastModel, shipped_model
from groups.methods.table import GroupSettings
from groups.peers.counts import Peers
from groups.peers.member import Member
from groups.phrases.ranking import rank_member

ALPHAS = (-7.0, -5.0, -3.0, -2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0, 3.0, 5.0, 7.0)
CONTRAST = GroupSettings(top=max(CUTOFFS))
HSCORE = replace(CONTRAST, method="hscore")
SEED = 0


@dataclass(frozen=True)
class Placed:
    """A member among its peers, with the gold chosen for it there."""

    member: Member
    peers: Peers
    gold: GoldPhrases

    def guesses(self, background: Background, settings: GroupSettings) -> list[str]:
        ranking = rank_member(self.member, self.peers, background, settings)
        return [phrase.phrase for phrase in ranking.keyphrases]


def learn_contrast(
    items: Sequence[Placed], background: Background, progress: Callable[[float], object]
) -> tuple[Trial, ContrastModel | None]:
    """There is a model only if it beat the one in `background`."""
    if (members := len({item.member.id for item in items})) < FEWEST_ITEMS:
        return too_few(members), None

    def fitted(chosen: Sequence[Placed]) -> ContrastModel:
        phrases = ([phrase for each in item.gold.phrases for phrase in each] for item in chosen)
        pairs = zip(chosen, phrases, strict=True)
        cases = [Case(item.member, background.statistics, gold, item.peers) for item, gold in pairs]
        try:
            return fit_contrast(cases, shipped_model(), SEED)
        except InputError:
            return shipped_model()  # None of this gold is among the candidates.

    folds, stages = folds_of([item.member.id for item in items], SEED), {}
    for fold in range(FOLDS):
        trained = ([items[n] for n in chosen] for chosen in training_sets(folds, fold, SEED))
        models = [replace(background, contrast=m) for m in (shipped_model(), *map(fitted, trained))]
        for n in (n for n, own in enumerate(folds) if own == fold):
            stages[n] = [items[n].guesses(each, CONTRAST) for each in models]
        progress((fold + 1) / FOLDS)
    trial = judge(
        [item.guesses(background, CONTRAST) for item in items],
        list(zip(*(stages[n] for n in range(len(items))), strict=True)),
        [AnswerKey.of(item.gold) for item in items],
    )
    return trial, fitted(items) if trial.is_better else None


def learn_alpha(
    items: Sequence[Placed], background: Background, current: float
) -> tuple[Trial, float | None]:
    """For hScore. There is a new alpha only if it beat the current one."""
    if (members := len({item.member.id for item in items})) < FEWEST_ITEMS:
        return too_few(members), None
    answers = [AnswerKey.of(item.gold) for item in items]
    # Of equally good values the first wins, so the current one comes first.
    alphas = dict.fromkeys((current, *ALPHAS))
    guesses: dict[float, list[list[str]]] = {alpha: [] for alpha in alphas}
    # Item by item, while its peers' phrase space is still kept.
    for item in items:
        for alpha, own in guesses.items():
            own.append(item.guesses(background, replace(HSCORE, alpha=alpha)))
    scores = {alpha: qualities(own, answers) for alpha, own in guesses.items()}

    def best(chosen: Sequence[int]) -> float:
        return max(alphas, key=lambda alpha: fmean(scores[alpha][n] for n in chosen))

    folds = folds_of([item.member.id for item in items], SEED)
    picks = [[current, *map(best, training_sets(folds, fold, SEED))] for fold in range(FOLDS)]
    stages = [[guesses[alpha][n] for alpha in picks[fold]] for n, fold in enumerate(folds)]
    trial = judge(guesses[current], list(zip(*stages, strict=True)), answers)
    return trial, best(range(len(items))) if trial.is_better else None

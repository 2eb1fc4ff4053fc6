"""Methods in order of a metric: how far each mean would move with another sample of items, and
whether the winner is better than the others, by the RVA paper's recipe.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evaluation.metrics.table import METRICS

RESAMPLES = 1000
SEED = 0
COVERAGE = 0.95
DRAWS_AT_ONCE = 500_000

NORMALITY_LEVEL = 0.01
LEVEL = 0.05
# With fewer pairs, not even Wilcoxon's most extreme outcome is significant.
FEWEST_PAIRS = 6
# Shapiro-Wilk's p-value is not reliable for more.
MOST_FOR_SHAPIRO = 5000
# Up to here SciPy tries every pattern of signs, one at a time, which takes a second for each test.
MOST_ENUMERATED = 13


def resampled_means(values: NDArray) -> NDArray:
    """`values` has a row for each item. All columns share each resample, so they stay paired."""
    random, count = np.random.default_rng(SEED), len(values)
    step, means = max(1, DRAWS_AT_ONCE // count), []
    for done in range(0, RESAMPLES, step):
        draws = random.integers(count, size=(min(step, RESAMPLES - done), count))
        times = np.array([np.bincount(row, minlength=count) for row in draws], np.float64)
        means.append(np.tensordot(times, values, 1) / count)
    return np.concatenate(means)


def interval(means: NDArray) -> list[float]:
    """The percentile interval of resampled means."""
    return np.quantile(means, [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]).tolist()


@dataclass(frozen=True)
class PairedTest:
    test: str = ""
    """Empty if there is nothing to test: too few items, or no difference on any."""
    p: float | None = None
    normality_p: float | None = None


def compare(first: ArrayLike, second: ArrayLike) -> PairedTest:
    """Two-sided: a paired t-test if the differences pass Shapiro-Wilk, and otherwise Wilcoxon."""
    # Wilcoxon ranks the differences, so equal ones must not differ by a rounding error.
    differences = np.subtract(first, second, dtype=np.float64).round(12)
    if len(differences) < FEWEST_PAIRS or not differences.any():
        return PairedTest()
    from scipy import stats

    sample = differences[:: -(-len(differences) // MOST_FOR_SHAPIRO)]
    normality = float(stats.shapiro(sample).pvalue) if np.ptp(sample) else None
    if normality is not None and normality >= NORMALITY_LEVEL:
        return PairedTest(
            "paired t-test", float(stats.ttest_1samp(differences, 0).pvalue), normality
        )
    return PairedTest("Wilcoxon", _wilcoxon(differences), normality)


def _wilcoxon(differences: NDArray) -> float:
    from scipy import stats

    if len(differences) > MOST_ENUMERATED:
        return float(stats.wilcoxon(differences).pvalue)
    unequal = differences[differences != 0]
    ranks, sums = stats.rankdata(np.abs(unequal)), np.zeros(1)
    for rank in ranks:
        sums = np.concatenate((sums - rank, sums + rank))
    return float(np.mean(np.abs(sums) >= abs(ranks @ np.sign(unequal))))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Corrected for the number of tests. What was not tested stays so."""
    tested = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    corrected: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, place) in enumerate(tested):
        highest = max(highest, min(1.0, p * (len(tested) - rank)))
        corrected[place] = highest
    return corrected


@dataclass(frozen=True)
class LeaderboardPlace:
    method: int
    mean: float
    interval: list[float]
    gap: float
    """How far it is behind the winner."""
    gap_interval: list[float]
    test: str
    normality_p: float | None
    p: float | None
    holm_p: float | None

    @property
    def is_beaten(self) -> bool:
        return self.gap > 0 and self.holm_p is not None and self.holm_p < LEVEL


def leaderboards(scores: NDArray) -> dict[str, list[LeaderboardPlace]]:
    """One for each metric, from an array of items by methods by metrics."""
    resampled = resampled_means(scores)
    return {name: _ranked(scores[..., n], resampled[..., n]) for n, name in enumerate(METRICS)}


def leaderboard(scores: NDArray) -> list[LeaderboardPlace]:
    """From one metric's array of items by methods."""
    return _ranked(scores, resampled_means(scores))


def _ranked(scores: NDArray, resampled: NDArray) -> list[LeaderboardPlace]:
    means = scores.mean(axis=0).round(12)
    order = np.argsort(-means, kind="stable").tolist()
    winner = order[0]
    tests = [compare(scores[:, winner], scores[:, method]) for method in order]
    return [
        LeaderboardPlace(
            method,
            float(means[method]),
            interval(resampled[:, method]),
            float(means[winner] - means[method]),
            interval(resampled[:, winner] - resampled[:, method]),
            test.test,
            test.normality_p,
            test.p,
            corrected,
        )
        for method, test, corrected in zip(order, tests, holm([t.p for t in tests]), strict=True)
    ]


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def verdict(
    places: Sequence[LeaderboardPlace], names: Sequence[str], metric: str, items: int
) -> str:
    winner, *others = places
    name, label = names[winner.method], METRICS[metric].label
    if not others:
        return f"{name} scores {100 * winner.mean:.1f} by {label}. Add a method to compare it with."
    second = others[0]
    if not second.gap:
        return f"{name} and {names[second.method]} are level by {label}."
    lead = f"{name} leads {names[second.method]} by {100 * second.gap:.1f} points of {label}"
    if items < FEWEST_PAIRS or second.holm_p is None:
        return f"{lead}, but there are too few items to tell whether that is significant."
    evidence = f"{second.test}, {p_text(second.holm_p)} after Holm's correction"
    if not second.is_beaten:
        return f"{lead}, but the lead is not significant ({evidence}): it could be chance."
    if close := [names[place.method] for place in others if not place.is_beaten]:
        return (
            f"{lead}, which is significant ({evidence}). Its lead over {', '.join(close)} is not."
        )
    rest = " So is its lead over every other method." * (len(others) > 1)
    return f"{lead}, which is significant ({evidence}).{rest}"

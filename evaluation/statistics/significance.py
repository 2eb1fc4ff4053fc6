"""Is one method better than another on the same items? The RVA paper's recipe."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

NORMALITY_LEVEL = 0.01
LEVEL = 0.05
# With fewer pairs, not even Wilcoxon's most extreme outcome is significant.
FEWEST_PAIRS = 6
# Shapiro-Wilk's p-value is not reliable for more.
MOST_FOR_SHAPIRO = 5000
# Up to here SciPy tries every pattern of signs, one at a time, which takes a second for each test.
MOST_ENUMERATED = 13


@dataclass(frozen=True)
class Comparison:
    test: str = ""
    """Empty if there is nothing to test: too few items, or no difference on any."""
    p: float | None = None
    normality_p: float | None = None


def compare(first: ArrayLike, second: ArrayLike) -> Comparison:
    """Two-sided: a paired t-test if the differences pass Shapiro-Wilk, and otherwise Wilcoxon."""
    # Wilcoxon ranks the differences, so equal ones must not differ by a rounding error.
    differences = np.subtract(first, second, dtype=np.float64).round(12)
    if len(differences) < FEWEST_PAIRS or not differences.any():
        return Comparison()
    from scipy import stats

    sample = differences[:: -(-len(differences) // MOST_FOR_SHAPIRO)]
    normality = float(stats.shapiro(sample).pvalue) if np.ptp(sample) else None
    if normality is not None and normality >= NORMALITY_LEVEL:
        return Comparison(
            "paired t-test", float(stats.ttest_1samp(differences, 0).pvalue), normality
        )
    return Comparison("Wilcoxon", _wilcoxon(differences), normality)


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

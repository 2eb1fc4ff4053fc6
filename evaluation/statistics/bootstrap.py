"""How far a mean would move with another sample of items."""

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000
SEED = 0
COVERAGE = 0.95
DRAWS_AT_ONCE = 500_000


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

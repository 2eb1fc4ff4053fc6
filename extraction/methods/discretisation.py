"""Cutting a number into intervals that tell two classes apart (Fayyad and Irani 1993)."""

import numpy as np
from numpy.typing import NDArray


def cut_points(values: NDArray, labels: NDArray) -> NDArray:
    distinct, places = np.unique(values, return_inverse=True)
    tallies = np.bincount(2 * places + labels, minlength=2 * len(distinct)).reshape(-1, 2)
    cuts, parts = [], [(0, len(distinct))]
    while parts:
        start, stop = parts.pop()
        if below := best_split(tallies[start:stop]):
            middle = start + below
            cuts.append(distinct[middle - 1 : middle + 1].mean())
            parts += (start, middle), (middle, stop)
    return np.sort(cuts)


def best_split(tallies: NDArray) -> int:
    """How many rows go below the most informative cut; 0 if it costs more bits than it saves."""
    if len(tallies) < 2:
        return 0
    whole = tallies.sum(axis=0)
    below = np.cumsum(tallies[:-1], axis=0)
    above = whole - below
    remaining = below.sum(axis=1) * entropy(below) + above.sum(axis=1) * entropy(above)
    cut = int(remaining.argmin())
    parts = np.array([whole, below[cut], above[cut]])
    classes, entropies = np.count_nonzero(parts, axis=1), entropy(parts)
    saved = whole.sum() * entropies[0] - remaining[cut]
    cost = np.log2((whole.sum() - 1) * (3 ** classes[0] - 2)) - (classes * entropies) @ [1, -1, -1]
    return cut + 1 if saved > cost else 0


def entropy(tallies: NDArray) -> NDArray:
    shares = tallies / tallies.sum(axis=1, keepdims=True)
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)

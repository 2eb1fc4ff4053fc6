"""How far annotators agree: pairwise F1, and Krippendorff's alpha with MASI distance.

MASI is from Passonneau (2006), "Measuring agreement on set-valued items".
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np

Labels = frozenset[str]
Counts = int | np.ndarray


@dataclass(frozen=True)
class Score:
    f1: float
    alpha: float
    items: int


@dataclass(frozen=True)
class Agreement:
    overall: Score
    pairs: dict[tuple[str, str], Score]
    """By two annotators' names in sorted order, over the items that both finished."""
    items: dict[int, Score]
    """An item's alpha sets its own disagreement against that expected over all items."""

    @property
    def annotators(self) -> list[str]:
        return sorted({name for pair in self.pairs for name in pair})


def f1(first: Labels, second: Labels) -> float:
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 1.0


def _masi_similarity(shared: Counts, size: int, sizes: Counts) -> Any:
    """For sets that are not empty: Jaccard's index, scaled by how nearly one holds the other."""
    thirds = 1 + (shared == size) + (shared == sizes)
    return shared / (size + sizes - shared) * thirds / 3


def masi_distance(first: Labels, second: Labels) -> float:
    if not first or not second:
        return float(first != second)
    return 1 - _masi_similarity(len(first & second), len(first), len(second))


def disagreement(sets: Iterable[Labels]) -> float:
    """The mean MASI distance over all pairs of two or more sets.

    Sets that share nothing are at distance 1, so only those that overlap are visited.
    """
    counted = Counter(sets)
    total = counted.total()
    similarity = float(counted.pop(frozenset(), 0) ** 2)
    sizes, counts = np.array(list(map(len, counted))), np.array(list(counted.values()))
    holding: dict[str, list[int]] = defaultdict(list)
    for number, labels in enumerate(counted):
        for label in labels:
            holding[label].append(number)
    holders = {label: np.array(numbers) for label, numbers in holding.items()}
    for labels, count in counted.items():
        met = np.concatenate([holders[label] for label in labels])
        others, shared = np.unique(met, return_counts=True)
        similarity += count * _masi_similarity(shared, len(labels), sizes[others]) @ counts[others]
    return float(total**2 - similarity) / (total * (total - 1))


def _alpha(observed: float, expected: float) -> float:
    return 1 - observed / expected if expected else 1.0


def _pair_score(items: Sequence[tuple[Labels, Labels]]) -> Score:
    expected = disagreement(labels for pair in items for labels in pair)
    observed = fmean(masi_distance(*pair) for pair in items)
    return Score(fmean(f1(*pair) for pair in items), _alpha(observed, expected), len(items))


def agreement_of(items: Mapping[int, Mapping[str, Labels]]) -> Agreement | None:
    """Items with a single annotator do not count. None if there are no others."""
    items = {item: sets for item, sets in items.items() if len(sets) > 1}
    if not items:
        return None
    expected = disagreement(labels for sets in items.values() for labels in sets.values())
    by_pair: dict[tuple[str, str], list[tuple[Labels, Labels]]] = defaultdict(list)
    by_item = {}
    for item, sets in items.items():
        pairs = {(a, b): (sets[a], sets[b]) for a, b in combinations(sorted(sets), 2)}
        for names, pair in pairs.items():
            by_pair[names].append(pair)
        observed = fmean(masi_distance(*pair) for pair in pairs.values())
        mean_f1 = fmean(f1(*pair) for pair in pairs.values())
        by_item[item] = Score(mean_f1, _alpha(observed, expected), 1)
    overall = Score(
        fmean(score.f1 for score in by_item.values()),
        fmean([score.alpha for score in by_item.values()], [len(sets) for sets in items.values()]),
        len(items),
    )
    return Agreement(overall, {names: _pair_score(p) for names, p in by_pair.items()}, by_item)

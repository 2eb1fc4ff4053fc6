"""GloVe (Pennington, Socher and Manning 2014), fast enough to train on every document.

The objective is the sum over cells of f(X) (word · context + both biases - log X)². Stanford's
trainer visits every cell in every pass and scales the step by f(X). In one paper the mean f(X) is
0.02, so most of those steps do next to nothing. We visit a cell in proportion to f(X) and take
whole steps: the same gradient on average, from a twentieth of the visits.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from extraction.vectors import kernels
from extraction.vectors.cooccurrence import Cooccurrence, cooccurrence
from extraction.vectors.word_vectors import WordVectors, unit

X_MAX = 100
ALPHA = 0.75
RATE = 0.02
# RATE times this is as far as Stanford's 50 passes at rate 0.05 go. Going further hurts RVA.
VISITS_AT_FULL_WEIGHT = 125
# Rows are padded to whole SIMD registers. The padding starts at zero, and so stays there.
LANES = 32
GOLDEN_SECTION = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True, slots=True)
class Parameters:
    words: np.ndarray
    contexts: np.ndarray
    word_biases: np.ndarray
    context_biases: np.ndarray


def train_glove(texts: Iterable[Sequence[str]], dimensions: int = 50, seed: int = 0) -> WordVectors:
    """A unit vector for every word of the texts: the sum of its word and context vectors."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    numbered = [np.fromiter(map(numbers.__getitem__, text), np.int32, len(text)) for text in texts]
    fitted = fit(cooccurrence(numbered, len(numbers)), dimensions, seed)
    return WordVectors(list(numbers), unit(fitted.words + fitted.contexts))


def fit(cells: Cooccurrence, dimensions: int, seed: int) -> Parameters:
    random = np.random.default_rng(seed)
    visits = plan_visits(cells.counts, random.random())
    vectors = np.zeros((2, cells.size, math.ceil(dimensions / LANES) * LANES), dtype=np.float32)
    words, contexts = vectors[:, :, :dimensions]
    for start in (words, contexts):
        start[:] = (random.random(start.shape, dtype=np.float32) - 0.5) / dimensions
    biases = np.zeros((2, cells.size), dtype=np.float32)
    kernels.descend(
        *vectors,
        *biases,
        cells.rows,
        cells.columns,
        np.log(cells.counts),
        visits,
        mixing_stride(len(visits)),
        np.float32(RATE),
    )
    return Parameters(words, contexts, *biases)


def plan_visits(counts: np.ndarray, offset: float) -> np.ndarray:
    """Cell numbers, each repeated in proportion to its weight; fractions carry to the next cell."""
    due = VISITS_AT_FULL_WEIGHT * np.minimum(counts / X_MAX, 1) ** ALPHA
    reached = (np.cumsum(due, dtype=np.float64) + offset).astype(np.int64)
    return np.repeat(np.arange(len(counts), dtype=np.uint32), np.diff(reached, prepend=0))


def mixing_stride(length: int) -> int:
    """A stride that reaches every place once, and spreads each cell's visits evenly over time."""
    stride = round(length * GOLDEN_SECTION)
    while math.gcd(stride, length) != 1:
        stride += 1
    return stride

"""GloVe (Pennington, Socher and Manning 2014), fast enough to train on every document.

The objective is the sum over cells of f(X) (word · context + both biases - log X)². Stanford's
trainer visits every cell in every pass and scales the step by f(X). In one paper the mean f(X)
is 0.02, so most of those steps do next to nothing. We visit a cell in proportion to f(X) and
take whole steps: the same gradient on average, from a twentieth of the visits.

The two hot loops are compiled by numba on first use.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

import numba
import numpy as np

from extraction.vectors.word_vectors import WordVectors, unit

BLOCK = 256

WINDOW = 10

X_MAX = 100
ALPHA = 0.75
RATE = 0.02
# RATE times this is as far as Stanford's 50 passes at rate 0.05 go. Going further hurts RVA.
VISITS_AT_FULL_WEIGHT = 125
# Rows are padded to whole SIMD registers. The padding starts at zero, and so stays there.
LANES = 32
GOLDEN_SECTION = (math.sqrt(5) - 1) / 2


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Cache machine code in NUMBA_CACHE_DIR or the user's cache folder, never beside the source."""
    kernel = numba.njit(fastmath=True, nogil=True, error_model="numpy")(function)
    usual = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator,UserWideCacheLocator"
    # If neither folder can be written, each process compiles for itself.
    with suppress(RuntimeError):
        kernel.enable_caching()
    numba.config.CACHE_LOCATOR_CLASSES = usual
    return kernel


@compiled
def _count_neighbours(
    tokens: np.ndarray,
    positions: np.ndarray,
    window: int,
    totals: np.ndarray,
    met: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
) -> int:
    """Write co-occurrence cells while there is room for them, and return how many exist.

    `positions` lists the tokens word by word, so one row is summed at a time, in `totals`, with
    its columns in `met`. Those two have a place for every word, and one to spare.
    """
    cells = width = 0
    for k, position in enumerate(positions):
        for distance in range(1, window + 1):
            share = np.float32(1) / np.float32(distance)
            for neighbour in (tokens[position - distance], tokens[position + distance]):
                if neighbour >= 0:
                    met[width] = neighbour
                    width += totals[neighbour] == 0
                    totals[neighbour] += share
        word = tokens[position]
        if k + 1 == len(positions) or tokens[positions[k + 1]] != word:
            for column in met[:width]:
                if cells < len(counts):
                    rows[cells], columns[cells], counts[cells] = word, column, totals[column]
                totals[column] = 0
                cells += 1
            width = 0
    return cells


@compiled
def descend(
    words: np.ndarray,
    contexts: np.ndarray,
    word_biases: np.ndarray,
    context_biases: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    targets: np.ndarray,
    visits: np.ndarray,
    stride: int,
    rate: np.float32,
) -> None:
    """Step down the gradient of half the squared error at each of `visits`, `stride` apart."""
    block_rows, block_columns = np.empty(BLOCK, np.uint32), np.empty(BLOCK, np.uint32)
    block_targets = np.empty(BLOCK, np.float32)
    place = 0
    for start in range(0, len(visits), BLOCK):
        size = min(BLOCK, len(visits) - start)
        # In a loop of their own, these cache misses overlap. It makes the kernel twice as fast.
        for k in range(size):
            cell = visits[place]
            block_rows[k], block_columns[k] = rows[cell], columns[cell]
            block_targets[k] = targets[cell]
            place += stride
            place -= len(visits) * (place >= len(visits))
        for k in range(size):
            i, j = block_rows[k], block_columns[k]
            error = word_biases[i] + context_biases[j] - block_targets[k]
            for lane in range(words.shape[1]):
                error += words[i, lane] * contexts[j, lane]
            step = rate * error
            for lane in range(words.shape[1]):
                word, context = words[i, lane], contexts[j, lane]
                words[i, lane] = word - step * context
                contexts[j, lane] = context - step * word
            word_biases[i] -= step
            context_biases[j] -= step


@dataclass(frozen=True, slots=True)
class Cooccurrence:
    """The non-zero cells of a symmetric matrix of `size` words."""

    size: int
    rows: np.ndarray
    columns: np.ndarray
    counts: np.ndarray


def cooccurrence(texts: Iterable[np.ndarray], size: int) -> Cooccurrence:
    """Each text is an array of word numbers below `size`. No window spans two texts."""
    gap = np.full(WINDOW, -1, dtype=np.int32)
    tokens = np.concatenate(
        [gap, *(part for text in texts for part in (text, gap))], dtype=np.int32
    )
    positions = np.argsort(tokens, kind="stable")[np.count_nonzero(tokens < 0) :]
    totals, met = np.zeros(size + 1, np.float32), np.zeros(size + 1, np.uint32)

    def fill(room: int) -> tuple[int, Cooccurrence]:
        cells = np.empty(room, np.uint32), np.empty(room, np.uint32), np.empty(room, np.float32)
        found = _count_neighbours(tokens, positions, WINDOW, totals, met, *cells)
        return found, Cooccurrence(size, *cells)

    # Counting twice is cheap, and a collection has ten times as many pairs as cells.
    needed, _ = fill(0)
    return fill(needed)[1]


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
    descend(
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

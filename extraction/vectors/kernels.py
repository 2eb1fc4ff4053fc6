"""The two hot loops of GloVe, compiled by numba on first use."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
import numpy as np

BLOCK = 256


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
def count_neighbours(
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

"""GloVe's co-occurrence matrix: a neighbour d words away counts 1/d."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from extraction.vectors.kernels import count_neighbours

WINDOW = 10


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
        found = count_neighbours(tokens, positions, WINDOW, totals, met, *cells)
        return found, Cooccurrence(size, *cells)

    # Counting twice is cheap, and a collection has ten times as many pairs as cells.
    needed, _ = fill(0)
    return fill(needed)[1]

"""Phrase keys as numbers, so that phrases are grouped and looked up without building strings."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from extraction.text.hashing import hash_and_shift
from extraction.text.vocabulary import REMEMBERED_WORDS

Hashes = NDArray[np.uint64]
_hash_and_shift = lru_cache(maxsize=REMEMBERED_WORDS)(hash_and_shift)


def hash_keys(keys: Sequence[str]) -> tuple[Hashes, Hashes]:
    """Each key's hash, and the factor for the hash of whatever stands before it."""
    hashes, shifts = np.frombuffer(b"".join(map(_hash_and_shift, keys)), "<u8").reshape(-1, 2).T
    return hashes, shifts


def look_up(table: NDArray, wanted: NDArray) -> NDArray[np.intp]:
    """The place of each wanted value in a sorted table, or -1."""
    if not len(table):
        return np.full(len(wanted), -1)
    places = np.minimum(np.searchsorted(table, wanted), len(table) - 1)
    return np.where(table[places] == wanted, places, -1)

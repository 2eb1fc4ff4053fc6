"""A small vector for each English word, distilled from a sentence encoder."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from extraction.engine.hashes import Hashes, hash_keys, look_up
from extraction.ranker.files import MEANINGS_FILE

DIMENSIONS = 64
SCALE = 127


@cache
def _table() -> tuple[NDArray[np.uint64], NDArray[np.int8]]:
    """Sorted hashes of word keys, and their vectors. A last row of zeros serves unknown words."""
    with np.load(MEANINGS_FILE) as file:
        return file["hashes"], file["vectors"]


def word_vectors(keys: Sequence[str], key_hashes: Hashes) -> NDArray[np.float32]:
    """A row for each word key. An unknown compound takes the vector of its last part."""
    hashes, vectors = _table()
    rows = look_up(hashes, key_hashes)
    unknown = np.flatnonzero(rows < 0)
    last_parts = [keys[word].rpartition(" ")[2] for word in unknown.tolist()]
    rows[unknown] = look_up(hashes, hash_keys(last_parts)[0])
    return vectors.take(rows, axis=0) * np.float32(1 / SCALE)

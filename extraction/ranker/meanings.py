"""A small vector for each English word, distilled from a sentence encoder."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from extraction.engine.hashes import Hashes, hash_keys, look_up
from extraction.ranker.files import MEANINGS_FILE
from extraction.text.tokens import Indexes, Tokens

DIMENSIONS = 64
SCALE = 127


@cache
def _table() -> tuple[NDArray[np.uint64], NDArray[np.int8]]:
    """Sorted hashes of word keys, and their vectors. A last row of zeros serves unknown words."""
    with np.load(MEANINGS_FILE) as file:
        return file["hashes"], file["vectors"]


def word_vectors(tokens: Tokens, words: Indexes, key_hashes: Hashes) -> NDArray[np.float32]:
    """A row for each distinct word. An unknown compound takes the vector of its last part."""
    hashes, vectors = _table()
    rows = look_up(hashes, key_hashes)
    unknown = np.flatnonzero((rows < 0) & tokens.traits["compound"][words])
    last_parts = [tokens.keys[word].rpartition(" ")[2] for word in words[unknown].tolist()]
    rows[unknown] = look_up(hashes, hash_keys(last_parts)[0])
    return vectors.take(rows, axis=0) * np.float32(1 / SCALE)

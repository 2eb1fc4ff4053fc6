"""Hashes of phrase keys, so that phrases are grouped and looked up without building strings.

A hash is a polynomial over the hashes of the key's words. That of two keys side by side then
follows from the two hashes, whether a hyphen or a space joined the words.
"""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from struct import pack

import numpy as np
from numpy.typing import NDArray

from extraction.text.keys import REMEMBERED_WORDS

BASE = 0x9E3779B97F4A7C15
MODULUS = 2**64
_ONE_SHIFT = pack("<Q", BASE)

Hashes = NDArray[np.uint64]


def hash_and_shift(key: str) -> bytes:
    """Two 64-bit numbers: the hash, and the factor for that of whatever stands before the key."""
    if " " not in key:
        return blake2b(key.encode(), digest_size=8).digest() + _ONE_SHIFT
    total, shift = 0, 1
    for word in key.split(" "):
        digest = int.from_bytes(hash_and_shift(word)[:8], "little")
        total, shift = (total * BASE + digest) % MODULUS, shift * BASE % MODULUS
    return pack("<2Q", total, shift)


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

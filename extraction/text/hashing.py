"""A key as a number.

The hash of a key is a polynomial over those of its words. That of two keys side by side then
follows from the two hashes, whether a hyphen or a space joined the words.
"""

from hashlib import blake2b
from struct import pack

BASE = 0x9E3779B97F4A7C15
MODULUS = 2**64
_ONE_SHIFT = pack("<Q", BASE)


def hash_and_shift(key: str) -> bytes:
    """Two 64-bit numbers: the hash, and the factor for that of whatever stands before the key."""
    if " " not in key:
        return blake2b(key.encode(), digest_size=8).digest() + _ONE_SHIFT
    total, shift = 0, 1
    for word in key.split(" "):
        digest = int.from_bytes(hash_and_shift(word)[:8], "little")
        total, shift = (total * BASE + digest) % MODULUS, shift * BASE % MODULUS
    return pack("<2Q", total, shift)

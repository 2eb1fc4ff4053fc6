"""What the spelling of a word alone says about it. Worked out once for each distinct spelling."""

import re
from enum import IntEnum
from functools import lru_cache
from struct import Struct
from zlib import crc32

import numpy as np

from extraction.text.gaps import is_abbreviation
from extraction.text.hashing import hash_and_shift
from extraction.text.keys import word_key
from extraction.text.languages import stop_words
from extraction.text.stemmers import root
from extraction.text.words import LONGEST_WORD, fold

REMEMBERED_WORDS = 2**16


class Shape(IntEnum):
    LOWER = 0
    CAPITALISED = 1
    UPPER = 2
    MIXED = 3
    """Such as "QoS", "GPUs", "3D" and "C++"."""
    LETTER = 4
    NUMBER = 5
    JUNK = 6
    """Addresses, variables and damaged words."""


TRAITS = np.dtype(
    [
        ("hash", "<u8"),
        ("shift", "<u8"),
        ("root", "<u4"),
        ("letters", "<u4"),
        ("shape", "u1"),
        ("stop_word", "?"),
        ("abbreviation", "?"),
        ("dotted", "?"),
        ("upper", "?"),
        ("plural", "?"),
        ("gerund", "?"),
        ("compound", "?"),
    ]
)
_pack_traits = Struct("<16s2IB7?").pack

_JUNK = re.compile(
    r"""[_\ufffd] | \#[a-z] | ^https?$ | ^www\. | \.(?:com|org|edu|gov|html?|pdf)\b
    | [a-z]{2}\.(?!js$|net$|io$|ai$)[a-z] | \d\.[a-z] | [a-z]\.\d+\. | ^[a-z]\.\d
    | ^\d+(?:st|nd|rd|th|e|er|ème)$ | ^[^\W\d]-[^\W\d]$ | ^[^\W\d]-\d+$""",
    re.VERBOSE,
)
_VARIABLE = re.compile(r"[a-zα-ω]{1,2}\d+[+*]?|\d+[a-zα-ω]|[a-zα-ω][+*]|[α-ω]\w?|\w[α-ω]")


def _shape(spelling: str, folded: str) -> Shape:
    if len(spelling) > LONGEST_WORD:
        return Shape.JUNK
    if not (spelling.isalpha() and spelling.isascii()):
        if not any(map(str.isalpha, folded)):
            return Shape.NUMBER
        if _JUNK.search(folded) or (len(spelling) > 1 and _VARIABLE.fullmatch(spelling)):
            return Shape.JUNK
    if len(folded) == 1:
        return Shape.LETTER
    if spelling.islower():
        return Shape.LOWER
    letters = spelling.replace("-", "")
    if letters.isalpha() and spelling.isupper():
        return Shape.UPPER
    if letters.isalpha() and (spelling.istitle() or spelling[1:].islower()):
        return Shape.CAPITALISED
    return Shape.MIXED


@lru_cache(maxsize=REMEMBERED_WORDS)
def describe(spelling: str, language: str) -> tuple[str, str, bytes]:
    """The folded word, its key, and its `TRAITS`."""
    folded = fold(spelling)
    key = word_key(folded, language)
    traits = _pack_traits(
        hash_and_shift(key),
        crc32(root(key.rpartition(" ")[2], language).encode()),
        len(key),
        _shape(spelling, folded),
        folded in stop_words(language),
        is_abbreviation(folded),
        folded[-1:] == ".",
        spelling.isupper(),
        folded[-1:] == "s" != key[-1:],
        key[-3:] == "ing",
        " " in key,
    )
    return folded, key, traits

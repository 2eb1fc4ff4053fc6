"""Each language's way to bring the inflected forms of a word together.

Snowball's stemmers for English and the Romance languages also strip derivation, which makes one
word of "university" and "universe". Those languages get rules for number (and gender) alone.
"""

import re
import threading
from collections.abc import Callable
from functools import cache

import Stemmer

from extraction.text.plurals import singular

Stem = Callable[[str], str]
SHORTEST_INFLECTED = 4


def _by_endings(*rules: tuple[str, str]) -> Stem:
    """Applies the first rule whose ending fits."""
    compiled = [(re.compile(f"(?:{ending})$"), replacement) for ending, replacement in rules]

    def stem(word: str) -> str:
        for ending, replacement in compiled if len(word) >= SHORTEST_INFLECTED else ():
            stemmed, found = ending.subn(replacement, word)
            if found:
                return stemmed
        return word

    return stem


class _Snowball(threading.local):
    """A Stemmer may not be shared between threads."""

    def __init__(self, algorithm: str) -> None:
        self.stem: Stem = Stemmer.Stemmer(algorithm, 0).stemWord


@cache
def snowball(algorithm: str) -> Stem:
    own = _Snowball(algorithm)
    return lambda word: own.stem(word)


_STEMMERS: dict[str, Stem] = {
    "en": singular,
    "fr": _by_endings(("(?<=eau)x", ""), ("(?<=..)aux", "al"), ("(?<=[eo]u)x|s", "")),
    "es": _by_endings(("ces?", "z"), ("ión|iones", "ion"), ("(?<=[dlnrjy])es?|s", "")),
    "pt": _by_endings(
        ("ões|ães", "ão"),
        ("(?<=..)ais", "al"),
        ("éis|(?<=v)eis", "el"),
        ("óis", "ol"),
        ("ns", "m"),
        ("(?<=[rz])es?|s", ""),
    ),
    "it": _by_endings(("(?<=[cg])h[ei]|i?[aeio]", "")),
    "de": snowball("german"),
    "nl": snowball("dutch_porter"),
}


_SNOWBALL = {"en": "english", "fr": "french", "es": "spanish", "pt": "portuguese", "it": "italian"}


def root(key: str, language: str) -> str:
    """Looser than a key: the same for "cluster" and "clustering"."""
    return snowball(_SNOWBALL[language])(key) if language in _SNOWBALL else key


def stemmer(language: str) -> Stem:
    """Takes a folded word. The words of an unsupported language are left as they are."""
    return _STEMMERS.get(language, str)

"""The phrase key: two phrases are the same when their keys are equal."""

import re

from extraction.text.stemmers import stemmer
from extraction.text.words import fold, mend, word_pattern

REMEMBERED_WORDS = 2**16

# A hyphen, slash or dot inside a word counts as a space, but for ".NET" and "802.11".
_SEPARATOR = re.compile(r"[-_/\s]|(?<=\D)\.|(?<=.)\.(?!\d)|(?<=\w)\+(?=\w)")


def word_key(folded: str, language: str) -> str:
    """The key of one word, already mended and folded. That of a compound has spaces in it."""
    stem = stemmer(language)
    if folded.isalnum():
        return stem(folded.casefold())
    return " ".join(stem(part) for part in _SEPARATOR.split(folded.casefold()) if part)


def phrase_key(phrase: str, language: str = "en") -> str:
    """Ignores case, plurals, possessives, ligatures, punctuation, and hyphen against space.

    >>> phrase_key("Real-Time Systems")
    'real time system'
    """
    words = word_pattern(language).findall(phrase)
    return " ".join(word_key(fold(mend(word, language)), language) for word in words)

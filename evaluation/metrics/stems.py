"""The literature's loose view of a phrase: the Porter stems of its letters and digits."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from extraction.text.languages import stop_words
from extraction.text.stemmers import snowball

_WORD = re.compile(r"[^\W_]+")
stem = lru_cache(maxsize=2**16)(snowball("porter"))


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def words_of(folded: str) -> list[str]:
    """A lone "s" is what an apostrophe leaves of a possessive."""
    return [word for word in _WORD.findall(folded) if word != "s"]


@lru_cache(maxsize=2**14)
def stems_of(phrase: str) -> str:
    return " ".join(map(stem, words_of(fold(phrase))))


def word_set(phrases: Iterable[str]) -> set[str]:
    """As in the RVA paper, "high-dimensional" is the one word "highdimensional"."""
    return set(" ".join([stems_of(phrase.replace("-", "")) for phrase in phrases]).split())


def content_stems(phrase: str, language: str) -> set[str]:
    return {stem(word) for word in words_of(fold(phrase)) if word not in stop_words(language)}

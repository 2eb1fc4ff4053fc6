"""The languages that keyphrases can be found in, and their closed word lists."""

from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"

LANGUAGES = {
    "en": "English",
    "fr": "French",
    "de": "German",
    "es": "Spanish",
    "pt": "Portuguese",
    "it": "Italian",
    "nl": "Dutch",
}

# Stop words that may stand inside a term: "quality of service", "bomba de calor".
CONNECTORS = {
    "en": frozenset({"of"}),
    "fr": frozenset({"de", "d", "du", "des", "à"}),
    "es": frozenset({"de", "del"}),
    "pt": frozenset({"de", "do", "da", "dos", "das"}),
    "it": frozenset({"di", "d", "del", "dell", "della", "dello", "dei", "degli", "delle"}),
}

# Here an apostrophe ends a shortened word ("l'eau"). Elsewhere it is part of one ("O'Brien").
ELIDING = frozenset({"fr", "it"})


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@cache
def stop_words(language: str) -> frozenset[str]:
    """Function words, in lower case. An unsupported language has none."""
    if language not in LANGUAGES:
        return frozenset()
    return word_set((DATA / "stop_words" / f"{language}.txt").read_text("utf-8"))

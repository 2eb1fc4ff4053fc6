"""The languages that keyphrases can be found in, their word lists, and which a text is in."""

import gzip
import re
from collections import Counter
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

LEXICON_FILE = DATA / "lexicon.txt.gz"

SAMPLE_CHARACTERS = 1200
# In running text a third or more of the words are stop words, and they are of many kinds.
CLEAR_STOP_SHARE = 0.3
CLEAR_STOP_KINDS = 8
CLEAR_LEAD = 1.4
FEWEST_WORDS_TO_GUESS = 4
# py3langid knows well over a hundred languages, and on a few words it often picks a rare one. These
# log-odds are added to its scores. They decide nothing in a text of more than a line or two.
SUPPORTED_PRIOR = 6
ENGLISH_PRIOR = 10

_WORD = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff\ufb00-\ufb06]")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@cache
def stop_words(language: str) -> frozenset[str]:
    """Function words, in lower case. An unsupported language has none."""
    if language not in LANGUAGES:
        return frozenset()
    return word_set((DATA / "stop_words" / f"{language}.txt").read_text("utf-8"))


@cache
def english_tags() -> dict[str, str]:
    """Lower-case word to tag. The file has one line a tag: the tag, then its words."""
    tags: dict[str, str] = {}
    for line in gzip.decompress(LEXICON_FILE.read_bytes()).decode().splitlines():
        tag, *words = line.split()
        tags.update(dict.fromkeys(words, tag))
    return tags


# Catalan, Galician and Afrikaans share most of their stop words with a supported language.
_NEIGHBOURS = word_set("amb els dels aquest aquesta també unha tamén máis cunha nie vir hulle")


def detect_language(text: str) -> str:
    """An ISO 639 code, which may be that of an unsupported language.

    Word lists settle most texts at once. py3langid, which is slow to load, gets the rest.
    """
    sample = _sample(text)
    words = _WORD.findall(sample.lower())
    others = [] if sample.isascii() else _OTHER_SCRIPT.findall(sample)
    if 4 * len(others) > sum(map(len, words)):
        return _by_model("".join(c for c in sample if not (c.isascii() and c.isalpha())), {})
    counts = Counter(words)
    used = {code: stop_words(code).intersection(counts) for code in LANGUAGES}
    votes = Counter({code: sum(map(counts.__getitem__, used[code])) for code in LANGUAGES})
    (best, most), (_, second) = votes.most_common(2)
    if (
        most >= max(CLEAR_STOP_SHARE * len(words), CLEAR_LEAD * second)
        and len(used[best]) >= CLEAR_STOP_KINDS
        and _NEIGHBOURS.isdisjoint(words)
    ):
        return best
    if _looks_english(words, leads=best == "en"):
        return "en"
    return _by_model(sample, dict.fromkeys(LANGUAGES, SUPPORTED_PRIOR) | {"en": ENGLISH_PRIOR})


def _sample(text: str) -> str:
    """The opening, and two more pieces: a paper's abstract may be in another language."""
    if len(text) <= 3 * SAMPLE_CHARACTERS:
        return text
    starts = (len(text) * quarter // 4 for quarter in range(3))
    sample = " ".join(text[start : start + SAMPLE_CHARACTERS] for start in starts)
    return sample if _WORD.search(sample) else text.strip()[:SAMPLE_CHARACTERS]


def _looks_english(words: list[str], leads: bool) -> bool:
    """For titles, lists and notes, which have too few stop words to go by."""
    long_words = [word for word in words if len(word) > 2 or not word.isascii()]
    if leads and len(long_words) < FEWEST_WORDS_TO_GUESS and all(map(str.isascii, words)):
        return True
    known = sum(map(english_tags().__contains__, long_words))
    return known >= (0.5 if leads else 0.8) * len(long_words)


def _by_model(sample: str, priors: dict[str, int]) -> str:
    import py3langid

    scores = {code: score + priors.get(code, 0) for code, score in py3langid.rank(sample)}
    return str(max(scores, key=scores.__getitem__))

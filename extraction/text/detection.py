"""Which language a text is in."""

import re
from collections import Counter

from extraction.text.languages import LANGUAGES, stop_words
from extraction.text.lexicon import english_tags

SAMPLE_CHARACTERS = 1200
# In running text a third or more of the words are stop words, and they are of many kinds.
CLEAR_STOP_SHARE = 0.25
CLEAR_STOP_KINDS = 8
CLEAR_LEAD = 1.5
CLEAR_ENGLISH_SHARE = 0.7
FEWEST_WORDS_TO_GUESS = 4
_WORD = re.compile(r"[^\W\d_]+")


def detect_language(text: str) -> str:
    """An ISO 639 code, which may be that of an unsupported language.

    Word lists settle most texts at once. py3langid, which takes a second to load, gets the rest.
    """
    sample = _sample(text)
    words = _WORD.findall(sample.lower())
    votes = Counter(
        {code: sum(map(stop_words(code).__contains__, words)) for code in LANGUAGES}
    ).most_common(2)
    (best, most), (_, second) = votes
    if (
        most >= max(CLEAR_STOP_SHARE * len(words), CLEAR_LEAD * second)
        and len(stop_words(best).intersection(words)) >= CLEAR_STOP_KINDS
        and best == "en"
    ):
        return best
    if _looks_english(words, leads=best == "en" or not most):
        return "en"
    import py3langid

    return str(py3langid.classify(sample)[0])


def _sample(text: str) -> str:
    """The opening, and two more pieces: a paper's abstract may be in another language."""
    if len(text) <= 3 * SAMPLE_CHARACTERS:
        return text
    return " ".join(text[len(text) * n // 4 :][:SAMPLE_CHARACTERS] for n in range(3))


def _looks_english(words: list[str], leads: bool) -> bool:
    """For titles, lists and notes, which have too few stop words to go by."""
    long_words = [word for word in words if len(word) > 2 or not word.isascii()]
    if leads and len(long_words) < FEWEST_WORDS_TO_GUESS and all(map(str.isascii, words)):
        return True
    known = sum(map(english_tags().__contains__, long_words))
    return known >= (0.5 if leads else CLEAR_ENGLISH_SHARE) * len(long_words)

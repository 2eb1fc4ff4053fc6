"""What lies between two words, and whether a phrase or a sentence can run across it."""

import re
from enum import IntEnum
from functools import lru_cache

from extraction.text.languages import word_set


class Gap(IntEnum):
    """In rising order of strength."""

    SPACE = 0
    WRAP = 1
    POSSESSIVE = 2
    COMMA = 3
    OPEN = 4
    CLOSE = 5
    QUOTE = 6
    SYMBOL = 7
    PUNCTUATION = 8
    SENTENCE = 9
    PARAGRAPH = 10


STRONGEST_IN_PHRASE = Gap.POSSESSIVE

ABBREVIATIONS = word_set("""
    al approx cf ch dr eq eqs fig figs gen gov jr mr mrs ms mt pp prof rep sec sen sr st vol vs
    bzw ca mme sra
""")

_FULL_STOP = r"""[.!?…][)\]"'’”»]*(?:\s|$)|[。！？]"""
_PARAGRAPH = r"(?:\n|\r(?!\n))[ \t]*(?:[\r\n]|[-–*•·▪●◦]\s)|[\f\u2029•]"
_KINDS = (
    (Gap.PARAGRAPH, _PARAGRAPH),
    (Gap.SENTENCE, _FULL_STOP),
    (Gap.WRAP, r"\A\s*[\r\n\u2028]\s*\Z"),
    (Gap.SPACE, r"\A(?:[^\S\t]*|['’])\Z"),
    (Gap.POSSESSIVE, r"\A['’][sS]\s+\Z"),
    (Gap.SYMBOL, r"[=<>+*/\\^_|{}~@#$%±×←-⋿]"),
    (Gap.OPEN, r"[(\[]\s*\Z"),
    (Gap.CLOSE, r"\A\s*[)\]]"),
    (Gap.COMMA, r"\A\s*,\s*\Z"),
    (Gap.QUOTE, r"""\A[\s"'`‘’“”«»„]+\Z"""),
)
_PATTERNS = [(gap, re.compile(pattern)) for gap, pattern in _KINDS]
SENTENCE_END = re.compile(f"{_FULL_STOP}|{_PARAGRAPH}")


@lru_cache(maxsize=4096)
def classify(between: str) -> Gap:
    return next((gap for gap, pattern in _PATTERNS if pattern.search(between)), Gap.PUNCTUATION)


def is_abbreviation(word: str) -> bool:
    """Whether a full stop after this word is likely to leave the sentence open."""
    return word.lower() in ABBREVIATIONS or ("." in word and len(word) <= 3)

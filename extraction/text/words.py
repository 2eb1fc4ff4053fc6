"""What one word is, how its spelling is mended and folded, and what lies between two words."""

import re
import unicodedata
from collections.abc import Container
from enum import IntEnum
from functools import cache, lru_cache

from extraction.text.languages import ELIDING, english_tags, word_set

LONGEST_WORD = 50

# `\w` leaves out combining accents and the soft hyphen, which belong to the word around them.
_LETTERS = r"[^\W_]++(?:[\u0300-\u036f\u00ad]++[^\W_]*+)*+"
_LINE_END = r"[ \t]*+(?:\r\n?|\n)[ \t]*+"
_PLAIN_WORD = r"[A-Za-z][a-z]++ (?=[ ,)\n]|\.[ \n])"
_WORD = r"""
    (?: {start} | (?<![\w.]) \. (?=(?i:net)\b) )
    {letters}
    (?:
        (?=[-‐‑–'’&_./\#+ \t\r\n])
        (?: [-‐‑–&_]                                    # COVID-19, R&D
          | (?<=[^\W\d]) [-‐] {line_end} | (?<=\u00ad) {line_end}
          | \. (?![A-ZÀ-Þ][a-zß-ÿ])                     # Node.js, 802.11; not "end.Start"
          | (?<=[A-Z]) / (?=[A-Z]+\b)                   # TCP/IP
          | (?<=[A-Za-z]{{3}}) \+ (?=[A-Za-z]{{3}})     # focus+context
          | \# (?=[a-z])                                # a ligature that a PDF lost: "e#ect"
          | \+\+ (?=[-\d]) -? | (?<=[^\W\d]) [+\#*] -   # C++11, B+-tree
          {apostrophe}
        )
        {letters}
    )*+
    (?: (?=[+\#*.])
        (?: \+\+ | \+ (?![\w(]) | (?<=\b[A-Za-z]) [\#*] (?!\w) | (?<=\.[A-Za-z]) \. )
    )?
"""
_WRAP = re.compile(rf"([-‐\u00ad]){_LINE_END}")
_LAST_PIECE = re.compile(r"[^\W_]*$")
_FIRST_PIECE = re.compile(r"[^\W_]*")
_PLAIN = str.maketrans({"’": "'", "‐": "-", "‑": "-", "–": "-", "\u00ad": None})
_LIGATURES = str.maketrans(
    {"\u00ad": None} | {c: unicodedata.normalize("NFKC", c) for c in "ﬀﬁﬂﬃﬄﬅﬆ"}
)


@cache
def word_pattern(language: str) -> re.Pattern[str]:
    """Matches one word, as its only group. The "s" of a possessive is left to the gap."""
    elides = language in ELIDING
    pattern = _WORD.format(
        letters=_LETTERS,
        line_end=_LINE_END,
        start="" if elides else r"(?<!\w['’](?=[sS]\b))",
        apostrophe="" if elides else r"| ['’] (?![sS]\b)",
    )
    # Most words are plain, and trying that first halves the time.
    return re.compile(rf"(?=[\w.]) ( {_PLAIN_WORD} | {pattern} )", re.VERBOSE)


def fold(word: str) -> str:
    """Lower case, with plain letters, hyphens and apostrophes."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word.translate(_PLAIN)).lower()


def mend(word: str, language: str, seen: Container[str] = ()) -> str:
    """A word as it would be typed: on one line, without ligatures.

    `seen` holds the folded words of the same text, which show whether a hyphen at a line end is
    the word's own ("real-time") or the typesetter's ("re-charge").
    """
    if len(word) > 4 * LONGEST_WORD:
        return _WRAP.sub("", word)
    head, *rest = _WRAP.split(word.translate(_LIGATURES) if "\u00ad" not in word else word)
    for hyphen, tail in zip(rest[::2], rest[1::2], strict=True):
        keep = hyphen != "\u00ad" and _owns_hyphen(head, tail, language, seen)
        head += f"-{tail}" if keep else tail
    return head.translate(_LIGATURES)


def _owns_hyphen(head: str, tail: str, language: str, seen: Container[str]) -> bool:
    if fold(head + tail) in seen:
        return False
    if fold(f"{head}-{tail}") in seen:
        return True
    left, right = _LAST_PIECE.findall(head)[0], _FIRST_PIECE.findall(tail)[0]
    if not (left + right).isalpha() or left.isupper() != right.isupper() or right.istitle():
        return True
    known = english_tags() if language == "en" else {}
    left, right = fold(left), fold(right)
    if left + right in known:
        return False
    return all(len(piece) > 2 and (piece in known or piece in seen) for piece in (left, right))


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
def classify_gap(between: str) -> Gap:
    return next((gap for gap, pattern in _PATTERNS if pattern.search(between)), Gap.PUNCTUATION)


def is_abbreviation(word: str) -> bool:
    """Whether a full stop after this word is likely to leave the sentence open."""
    return word.lower() in ABBREVIATIONS or ("." in word and len(word) <= 3)

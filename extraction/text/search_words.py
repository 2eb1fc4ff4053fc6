"""The words of a text and of a query, as search compares them: phrase keys, without accents.

The index stores these. A change to what they are needs a migration that fills it again.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby
from operator import itemgetter

from common.letters import fold as without_accents
from extraction.text.keys import word_key
from extraction.text.languages import LANGUAGES, stop_words
from extraction.text.words import LONGEST_WORD, fold, mend, word_pattern

# No phrase runs across this word. It stands between fields, and between authors.
BREAK = "|"
# Ends a word as it was written, which only the start of a word can match: "children~".
WRITTEN = "~"
SIGNS = f"+#*&.{BREAK}{WRITTEN}"
QUOTES = '"“”„«»「」'
SHORTEST_START = 3
LONGEST_QUERY = 1000
MOST_TERMS = 50
REMEMBERED_PIECES = 2**16
SAMPLE_CHARACTERS = 1000

_HANGUL = "\uac00-\ud7a3"
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han; and Korean, whose particles join their words.
_UNSPACED = (
    "\u0e01-\u0eff\u0f40-\u0fbc\u1000-\u1049\u1780-\u17d3\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff"
    f"\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af{_HANGUL}"
)
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_PAUSE = re.compile(
    rf"(?<=[{_UNSPACED}])(?:\s*+[^\w\s{_UNSPACED}][^\w{_UNSPACED}]*+(?=[{_UNSPACED}])"
    rf"|(?<=[{_HANGUL}])\s++(?=[{_HANGUL}]))"
)
# Trade marks, joiners, and the vowel marks that Hebrew and Arabic mostly leave out.
_SILENT = re.compile(
    "[™℠\u200b-\u200d\u2060\ufeff\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670]"
)
_WRAP = re.compile(r"([-‐\u00ad])[ \t]*+(?:\r\n?|\n)[ \t]*+")
# Stand-ins, while a text is cut at its spaces, for a wrap inside a word and for `BREAK`.
_WRAPPED, _PAUSED = "\0", "\1"
# Search parts more than the phrase key does: "ASP.NET" is about ".NET", "C++11" about "C++", and
# "CD4+" about "CD4".
_PARTING = re.compile(
    r"(?<=\w)['ʼ‘]s\b|['ʼ‘`]|(?<=\w)(?=\.net\b)|(?<=\+\+)(?=\w)|(?<=\w{3})&(?=\w{3})"
)
_SIGNED = re.compile(r"(?<=\w\w)(?=\+)")
_STORABLE = re.compile(f"[a-z0-9{re.escape(SIGNS)}\u00a1-\U0010ffff]+")
# The Portuguese plurals that the phrase key knows by their accents.
_ACCENTED = {"oes": "ões", "aes": "ães", "eis": "éis", "ois": "óis"}
_TERM = re.compile(f"[{QUOTES}]([^{QUOTES}]*)[{QUOTES}]|([^\\s,;{QUOTES}]+)")


def _pieces(text: str) -> list[str]:
    """What lies between spaces. In a script without them, each character is a piece."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _SILENT.sub("", text).replace("´", "'"))
        if _UNSPACED_RUN.search(text):
            text = _PAUSE.sub(f" {_PAUSED} ", text)
            text = _UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", text)
    return (_WRAP.sub(f"\\1{_WRAPPED}", text) if "\n" in text else text).split()


def _plain_words(piece: str) -> list[str]:
    """In lower case, without accents, and with compounds taken apart."""
    if piece.isascii() and (word := piece.lstrip('(["').rstrip('.,;:?!)]"')).isalnum():
        return [word.lower()[:LONGEST_WORD]]
    if piece == _PAUSED:
        return [BREAK]
    pattern = word_pattern("en")
    if _WRAPPED in piece:
        piece = pattern.sub(lambda word: mend(word[0], "en"), piece.replace(_WRAPPED, "\n"))
    piece = _PARTING.sub(" ", fold(piece).replace("♯", "#"))
    piece = unicodedata.normalize("NFC", without_accents(piece))
    if not piece.isascii() and any(unicodedata.category(c)[0] == "M" for c in piece):
        # The vowels of Indic scripts are marks, which a pattern does not take for letters.
        runs = groupby(piece, lambda c: unicodedata.category(c)[0] in "LMN")
        words = " ".join("".join(run) for is_word, run in runs if is_word)
    else:
        words = _SIGNED.sub(" ", " ".join(word_key(word, "") for word in pattern.findall(piece)))
    return [word[:LONGEST_WORD] for word in _STORABLE.findall(words)]


def _key(word: str, language: str) -> str:
    if not word.isalnum():
        return word
    if language == "pt" and word[-3:] in _ACCENTED and not word.endswith("veis"):
        return without_accents(word_key(word[:-3] + _ACCENTED[word[-3:]], language))
    return word_key(word, language) or word


class _Keys(dict[str, tuple[str, str]]):
    """For a piece: its keys, and those of its words that typing would not find by their keys."""

    def __init__(self, language: str) -> None:
        self.language = language

    def __missing__(self, piece: str) -> tuple[str, str]:
        keys, written = [], []
        for word in _plain_words(piece):
            key = _key(word, self.language)
            keys.append(f"{key} ")
            if not key.startswith(word[:-1]):
                written.append(f"{word}{WRITTEN} ")
        found = "".join(keys), "".join(written)
        if len(self) >= REMEMBERED_PIECES:
            self.clear()
        if len(piece) <= LONGEST_WORD:
            self[piece] = found
        return found


_keys = cache(_Keys)


def words_of(texts: Iterable[str], language: str) -> str:
    """The texts' words in order, each between spaces, so that a phrase is a part of the string.

    >>> words_of(["C++ for Children", "Müller"], "en")
    ' c++ for child | muller | children~ '
    """
    pieces = chain.from_iterable((*_pieces(text), _PAUSED) for text in texts if text)
    found = list(map(_keys(language).__getitem__, pieces))
    return "".join([" ", *map(itemgetter(0), found), *sorted(set(map(itemgetter(1), found)))])


def plurals_language(text: str) -> str:
    """Whose plurals a text has, by its stop words. A wrong guess loses no word as it is written.

    `detect_language` is surer, but would load a model of 100 MB wherever a document is saved.
    """
    words = set(text[:SAMPLE_CHARACTERS].lower().split())
    used = {language: len(words & stop_words(language)) for language in LANGUAGES}
    best = max(used, key=used.__getitem__)
    return best if used[best] > max(1, used["en"]) else "en"


Term = tuple[str, ...]
"""Words that must stand together."""


@dataclass(frozen=True)
class Query:
    """What the documents of some languages must hold."""

    languages: tuple[str, ...]
    terms: tuple[Term, ...]
    start: str
    """If not empty, any word that starts so will do for the last one."""


def queries_of(typed: str, typing: bool = False) -> list[Query]:
    """A query has no language, so it is read in each. Most read it alike, and share one `Query`.

    While someone is `typing`, the last word may be unfinished, unless a space or a quote ends it.
    """
    typed = re.sub(f"[{_WRAPPED}{_PAUSED}]", " ", typed[:LONGEST_QUERY])
    terms: list[list[str]] = []
    for quoted, bare in _TERM.findall(typed):
        words = [word for piece in _pieces(quoted or bare) for word in _plain_words(piece)]
        runs = (list(run) for is_break, run in groupby(words, BREAK.__eq__) if not is_break)
        terms += filter(None, [words] if quoted else runs)
    if not terms:
        return []
    is_open = typing and unicodedata.category(typed[-1])[0] in "LMN" and len(terms) <= MOST_TERMS
    start = terms[-1][-1] if is_open and len(terms[-1][-1]) >= SHORTEST_START else ""
    readings = defaultdict(list)
    for language in LANGUAGES:
        keys = tuple(tuple(_key(word, language) for word in term) for term in terms[:MOST_TERMS])
        readings[keys].append(language)
    return [Query(tuple(languages), keys, start) for keys, languages in readings.items()]

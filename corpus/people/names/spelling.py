"""A personal name as plain words, whichever way round it was written."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from corpus.readers.authors import PARTICLES

_WORD = re.compile(r"[^\s.,;:()\[\]\"“”*†‡_/\-‐-―]+")
_ACCENTS = re.compile("[\u0300-\u036f'’`´ʼ]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
TITLES = {"dr", "prof", "professor", "mr", "mrs", "ms", "sir", "phd"}
SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}
NOBODY = {"", "anonymous", "anon", "unknown", "et al", "others"}
# "Wei LI" gives a family name in capitals, and "Wei LJ" gives initials.
SHORT_FAMILY_NAMES = {
    "cai", "cao", "cho", "dai", "du", "fan", "fu", "gao", "gu", "guo", "han", "he", "ho", "hu",
    "ito", "jin", "kim", "lam", "le", "lee", "li", "lim", "lin", "liu", "lu", "luo", "ma", "ng",
    "pan", "qi", "qin", "ren", "roy", "shi", "su", "sun", "tan", "wei", "wu", "xia", "xie", "xu",
    "yan", "yao", "ye", "yi", "yu", "zhu",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Name:
    given: tuple[str, ...]
    """Every word before the last. Without a comma, no rule tells where a family name starts."""
    family: str
    suffix: str
    """Such as "jr", or the number by which DBLP tells namesakes apart."""
    is_initials: bool
    key: str
    """Equal for names that differ only in order, case, accents and punctuation."""

    @property
    def block(self) -> str:
        """What a name and its abbreviations have in common."""
        return f"{self.given[0][0]} {self.family}" if self.given else self.family

    @property
    def is_nobody(self) -> bool:
        return self.key in NOBODY


def fold(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_STROKED)


def folded_words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def spelling_key(name: str) -> str:
    return parse_name(name).key


@lru_cache(maxsize=2**16)
def parse_name(text: str) -> Name:
    given, family, suffixes = _parts(text)
    in_capitals = text.isupper()
    given = [
        piece
        for word in given
        for piece in (word.replace("'", "") if _is_initials(word, in_capitals) else [word])
    ]
    words = [folded for word in (*given, *family) if (folded := fold(word))] or [""]
    spelt_out = any(map(_is_spelt_out, without_particles(words[: len(given)])))
    suffix = fold(" ".join(suffixes))
    key = " ".join([*words, suffix]).strip()
    return Name(tuple(words[:-1]), words[-1], suffix, bool(given) and not spelt_out, key)


def fullness(text: str) -> tuple[bool, int, bool, bool]:
    """Of a spelling: more than initials, its letters, not all in capitals, and with its accents."""
    name = parse_name(text)
    return (
        not name.is_initials,
        len(name.key.replace(" ", "")),
        not text.isupper(),
        not text.isascii(),
    )


def natural_order(text: str) -> str:
    """As a heading shows a name: "Yann LeCun" for "LeCun, Yann", and "A. Ayaz" for "Ayaz A."."""
    if "," not in text and not text.endswith("."):  # "Wang YJ" cannot be told from "Meta AI".
        return text.strip()
    given, family, suffixes = _written_parts(text)
    if parse_name(text).is_initials:
        given = [_dotted(word) if word.isupper() else word for word in given]
    return " ".join([*given, *family, *suffixes]) or text


def sort_key(name: str, spellings: Iterable[str] = ()) -> str:
    """The family name first, without "van" or "de".

    That is the last word, unless a spelling such as "García Márquez, G." shows it to be longer.
    """
    given, family, _ = _written_parts(name)
    words = folded_words(" ".join(given + family))
    families = (folded_words(" ".join(_written_parts(text)[1])) for text in (name, *spellings))
    start = len(words) - max((len(f) for f in families if words[-len(f) :] == f), default=0)
    while start < len(words) - 1 and words[start] in PARTICLES:
        start += 1
    return f"{' '.join(words[start:])}  {' '.join(words[:start])}".strip()


def without_particles(given: Sequence[str]) -> list[str]:
    """The first word stays, for "Di" and "Van" are given names too."""
    return [*given[:1], *(word for word in given[1:] if word not in PARTICLES)]


def _written_parts(text: str) -> tuple[list[str], list[str], list[str]]:
    """Like `_parts`, but every word keeps its hyphens and full stops."""
    pieces = [piece.split() for piece in text.split(",")]
    suffixes = [word for piece in pieces for word in piece if _is_suffix(word.rstrip("."))]
    kept = [[word for word in piece if word not in suffixes] for piece in pieces]
    words, *after_comma = [piece for piece in kept if piece] or [[]]
    if after_comma:
        return [word for piece in after_comma for word in piece], words, suffixes
    last = [parse_name(text).family]
    end = max((n for n, word in enumerate(words, 1) if folded_words(word)[-1:] == last), default=0)
    if end and words[end:] and all(map(str.isupper, words[end:])):
        return words[end:], words[:end], suffixes
    return words[:-1], words[-1:], suffixes


def _parts(text: str) -> tuple[list[str], list[str], list[str]]:
    """The given names, the family name and the suffixes, as written."""
    pieces = [_WORD.findall(piece) for piece in unicodedata.normalize("NFC", text).split(",")]
    suffixes = [word for piece in pieces for word in piece if _is_suffix(word)]
    kept = [[w for w in piece if w not in suffixes and not _is_title(w)] for piece in pieces]
    words, *after_comma = [piece for piece in kept if piece] or [[]]
    if after_comma:
        return [word for piece in after_comma for word in piece], words, suffixes
    # PubMed and Scopus write "Wang YJ" and "Wang Y.J.".
    start = len(words)
    while start and _is_initials(words[start - 1], text.isupper()):
        start -= 1
    if 0 < start < len(words) and words[-1].lower() not in SHORT_FAMILY_NAMES:
        return words[start:], words[:start], suffixes
    return words[:-1], words[-1:], suffixes


def _dotted(initials: str) -> str:
    return " ".join(f"{letter}." for letter in re.findall(r"-?\w", initials)).replace(" -", "-")


def _is_title(word: str) -> bool:
    return word.lower() in TITLES and not word.isupper()


def _is_suffix(word: str) -> bool:
    return word.isdecimal() or (word.lower() in SUFFIXES and word not in ("JR", "SR", "Ii"))


def _is_initials(word: str, in_capitals: bool) -> bool:
    """In a name that is all capitals, only the lack of a vowel tells "YJ" from "YI"."""
    if not word.isupper() or len(word) > 3:
        return False
    return len(word) == 1 or not in_capitals or not set(fold(word)) & set("aeiou")


def _is_spelt_out(word: str) -> bool:
    """In a script without capitals, one character can be a whole name."""
    return len(word) > 1 or word.upper() == word

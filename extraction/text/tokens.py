"""The tokeniser. A text becomes arrays, so that later stages need no loop over its words.

What the spelling of a word alone says about it is worked out once for each distinct spelling.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import count, repeat
from struct import Struct
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from extraction.text.hashes import hash_and_shift
from extraction.text.keys import REMEMBERED_WORDS, word_key
from extraction.text.languages import stop_words
from extraction.text.stemmers import root
from extraction.text.words import (
    LONGEST_WORD,
    STRONGEST_IN_PHRASE,
    Gap,
    classify_gap,
    fold,
    is_abbreviation,
    mend,
    word_pattern,
)

TRAITS = np.dtype(
    [
        ("hash", "<u8"),
        ("shift", "<u8"),
        ("root", "<u4"),
        ("letters", "<u4"),
        ("shape", "u1"),
        ("stop_word", "?"),
        ("abbreviation", "?"),
        ("dotted", "?"),
        ("upper", "?"),
        ("plural", "?"),
        ("gerund", "?"),
        ("compound", "?"),
    ]
)
_pack_traits = Struct("<16s2IB7?").pack

_JUNK = re.compile(
    r"""[_\ufffd] | \#[a-z] | ^https?$ | ^www\. | \.(?:com|org|edu|gov|html?|pdf)\b
    | [a-z]{2}\.(?!js$|net$|io$|ai$)[a-z] | \d\.[a-z] | [a-z]\.\d+\. | ^[a-z]\.\d
    | ^\d+(?:st|nd|rd|th|e|er|ème)$ | ^[^\W\d]-[^\W\d]$ | ^[^\W\d]-\d+$""",
    re.VERBOSE,
)
_VARIABLE = re.compile(r"[a-zα-ω]{1,2}\d+[+*]?|\d+[a-zα-ω]|[a-zα-ω][+*]|[α-ω]\w?|\w[α-ω]")

Indexes = NDArray[np.intp]
Flags = NDArray[np.bool_]
Span = tuple[int, int]

# A line this much shorter than its neighbours was ended by its author, not by the margin.
SHORT_LINE = 0.7
WRAPPED_WIDTHS = range(30, 200)
_SPACES = re.compile(r"\s+")


class Shape(IntEnum):
    LOWER = 0
    CAPITALISED = 1
    UPPER = 2
    MIXED = 3
    """Such as "QoS", "GPUs", "3D" and "C++"."""
    LETTER = 4
    NUMBER = 5
    JUNK = 6
    """Addresses, variables and damaged words."""


def _shape(spelling: str, folded: str) -> Shape:
    if len(spelling) > LONGEST_WORD:
        return Shape.JUNK
    if not (spelling.isalpha() and spelling.isascii()):
        if not any(map(str.isalpha, folded)):
            return Shape.NUMBER
        if _JUNK.search(folded) or (len(spelling) > 1 and _VARIABLE.fullmatch(spelling)):
            return Shape.JUNK
    if len(folded) == 1:
        return Shape.LETTER
    if spelling.islower():
        return Shape.LOWER
    letters = spelling.replace("-", "")
    if letters.isalpha() and spelling.isupper():
        return Shape.UPPER
    if letters.isalpha() and (spelling.istitle() or spelling[1:].islower()):
        return Shape.CAPITALISED
    return Shape.MIXED


@lru_cache(maxsize=REMEMBERED_WORDS)
def _describe_word(spelling: str, language: str) -> tuple[str, str, bytes]:
    """The folded word, its key, and its `TRAITS`."""
    folded = fold(spelling)
    key = word_key(folded, language)
    traits = _pack_traits(
        hash_and_shift(key),
        crc32(root(key.rpartition(" ")[2], language).encode()),
        len(key),
        _shape(spelling, folded),
        folded in stop_words(language),
        is_abbreviation(folded),
        folded[-1:] == ".",
        spelling.isupper(),
        folded[-1:] == "s" != key[-1:],
        key[-3:] == "ing",
        " " in key,
    )
    return folded, key, traits


@dataclass(frozen=True)
class Tokens:
    """The words of a text. A hyphenated compound is one word, and punctuation is a gap.

    From `spellings` to `traits`, a field has an entry for each distinct word. The others have one
    for each token: `ids` points to its word, and `gaps` tells what comes before it.
    """

    text: str
    language: str
    spellings: list[str]
    folded: tuple[str, ...]
    keys: tuple[str, ...]
    traits: NDArray[np.void]
    ids: Indexes
    starts: Indexes
    ends: Indexes
    gaps: NDArray[np.uint8]
    shapes: NDArray[np.uint8]
    is_stop: Flags

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def joined(self) -> Flags:
        """Whether a phrase can run on into this token from the one before."""
        return self.gaps <= STRONGEST_IN_PHRASE

    @cached_property
    def sentences(self) -> Indexes:
        return np.cumsum(self.gaps >= Gap.SENTENCE) - 1

    @cached_property
    def is_word(self) -> Flags:
        return self.shapes <= Shape.MIXED

    @cached_property
    def words(self) -> list[str]:
        return [self.folded[i] for i in self.ids.tolist()]

    @cached_property
    def word_keys(self) -> list[str]:
        return [self.keys[i] for i in self.ids.tolist()]

    @cached_property
    def _by_folded(self) -> tuple[dict[str, int], Indexes]:
        numbers, ids = _number(self.folded)
        return numbers, ids[self.ids]

    def among(self, words: Iterable[str]) -> Flags:
        """For each token, whether its folded form is one of these."""
        numbers, ids = self._by_folded
        wanted = np.zeros(len(numbers), bool)
        wanted[[numbers[word] for word in words if word in numbers]] = True
        return wanted.take(ids)

    def span(self, first: int, stop: int) -> Span:
        return int(self.starts[first]), int(self.ends[stop - 1])

    def key(self, first: int, stop: int) -> str:
        return " ".join([self.keys[i] for i in self.ids[first:stop].tolist()])

    def spelling(self, first: int, stop: int) -> str:
        """The text's own spelling of these tokens, on one line."""
        parts = [self.spellings[self.ids[first]]]
        for token in range(first + 1, stop):
            between = self.text[self.ends[token - 1] : self.starts[token]]
            parts += _SPACES.sub(" ", between), self.spellings[self.ids[token]]
        return "".join(parts)


def tokenise(text: str, language: str = "en", title_length: int = 0) -> Tokens:
    """A line end in the first `title_length` characters is always a wrap."""
    pieces = word_pattern(language).split(text)
    written, ids = _number(pieces[1::2])
    between, gap_ids = _number(pieces[:-1:2])
    widths = _lengths(written)[ids]
    ends = np.cumsum(_lengths(between)[gap_ids] + widths)
    spellings = _mend_all(list(written), language)
    words = list(map(_describe_word, spellings, repeat(language)))
    folded, keys, rows = zip(*words, strict=True) if words else ((), (), ())
    traits = np.frombuffer(b"".join(rows), TRAITS)
    shapes = traits["shape"].take(ids)
    gaps = np.frombuffer(bytes(map(classify_gap, between)), np.uint8).take(gap_ids)
    if words:
        gaps[0] = Gap.PARAGRAPH
        _settle_full_stops(
            gaps, shapes, traits["abbreviation"].take(ids), traits["dotted"].take(ids)
        )
        _settle_line_ends(gaps, shapes, ends, text, title_length)
    is_stop = traits["stop_word"].take(ids) & ~_is_lone_acronym(shapes)
    return Tokens(
        text,
        language,
        spellings,
        folded,
        keys,
        traits,
        ids,
        ends - widths,
        ends,
        gaps,
        shapes,
        is_stop,
    )


def before(values: NDArray, fill: int = 0) -> NDArray:
    """For each token, the value of the one before it."""
    shifted = np.empty_like(values)
    shifted[:1], shifted[1:] = fill, values[:-1]
    return shifted


def after(values: NDArray, fill: int = 0) -> NDArray:
    """For each token, the value of the one after it."""
    shifted = np.empty_like(values)
    shifted[:-1], shifted[-1:] = values[1:], fill
    return shifted


def _lengths(texts: Collection[str]) -> Indexes:
    return np.fromiter(map(len, texts), np.intp, len(texts))


def _number(words: Sequence[str]) -> tuple[dict[str, int], Indexes]:
    """Numbers the distinct words in order, and gives each word's number."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    return numbers, np.fromiter(map(numbers.__getitem__, words), np.intp, len(words))


def _mend_all(written: list[str], language: str) -> list[str]:
    whole = "".join(written)
    if whole.isascii() and whole.isprintable():
        return written
    seen = () if whole.isprintable() else set(map(fold, written))
    return [w if w.isascii() and w.isprintable() else mend(w, language, seen) for w in written]


def _settle_full_stops(
    gaps: NDArray, shapes: NDArray, abbreviated: NDArray, dotted: NDArray
) -> None:
    gaps[(gaps == Gap.SENTENCE) & before(abbreviated)] = Gap.PUNCTUATION
    # The last dot of "U.S." may also be a full stop.
    gaps[(gaps <= Gap.WRAP) & before(dotted) & (shapes != Shape.LOWER)] = Gap.PUNCTUATION


def _settle_line_ends(
    gaps: NDArray, shapes: NDArray, ends: Indexes, text: str, title_length: int
) -> None:
    """Tell the end of a heading or a list item from a hard wrap inside a sentence."""
    wraps = np.flatnonzero((gaps == Gap.WRAP) & (ends > title_length))
    if not len(wraps):
        return
    lengths = _lengths(text.splitlines(keepends=True))
    lines = np.searchsorted(np.cumsum(lengths), ends[wraps - 1], side="right")
    width = int(np.sort(lengths[lines])[len(lines) * 3 // 4])
    ended = lengths[lines] < SHORT_LINE * width if width in WRAPPED_WIDTHS else True
    gaps[wraps[ended & (shapes[wraps] != Shape.LOWER)]] = Gap.SENTENCE


def _is_lone_acronym(shapes: NDArray) -> Flags:
    """Among ordinary words, "IT" and "WHO" are names. In a heading in capitals they are not."""
    upper = shapes == Shape.UPPER
    return upper & ~before(upper) & ~after(upper)

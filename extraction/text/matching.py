"""Where phrases occur in a text. Offsets count the code points of the text as it was given."""

import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from extraction.text.keys import phrase_key
from extraction.text.tokens import Span, Tokens, tokenise
from extraction.text.words import SENTENCE_END, Gap, is_abbreviation

_LAST_WORD = re.compile(r"[\w.]{1,12}$")
_SPACE = re.compile(r"\s")


class Matcher:
    """Tokenises a text once, and then finds any phrase in it by phrase key."""

    def __init__(self, text: str | Tokens, language: str = "en") -> None:
        self.tokens = tokenise(text, language) if isinstance(text, str) else text

    @cached_property
    def _keys(self) -> str:
        return f" {' '.join(self.tokens.word_keys)} "

    @cached_property
    def _token_at(self) -> dict[int, int]:
        """By the place in `_keys` of the space before the token."""
        lengths = np.array([len(key) + 1 for key in self.tokens.keys], np.intp)[self.tokens.ids]
        return {place: token for token, place in enumerate([0, *np.cumsum(lengths).tolist()])}

    def ranges(self, phrase: str) -> list[tuple[int, int]]:
        """The first token and the one past the last, for each occurrence. None overlap."""
        wanted = f" {phrase_key(phrase, self.tokens.language)} "
        found: list[tuple[int, int]] = []
        place = self._keys.find(wanted) if wanted.strip() else -1
        while place >= 0:
            end = place + len(wanted) - 1
            first, stop = self._token_at.get(place), self._token_at.get(end)
            if first is not None and stop is not None and self._reads_as(phrase, first, stop):
                found.append((first, stop))
                place = end - 1
            place = self._keys.find(wanted, place + 1)
        return found

    def _reads_as(self, phrase: str, first: int, stop: int) -> bool:
        """Punctuation may interrupt a phrase only as far as the phrase has its own."""
        strongest = max(self.tokens.gaps[first + 1 : stop].tolist(), default=Gap.SPACE)
        if strongest <= Gap.POSSESSIVE or strongest == Gap.QUOTE:
            return True
        own = tokenise(phrase, self.tokens.language).gaps[1:]
        return bool(len(own)) and strongest <= own.max()

    def spans(self, phrase: str) -> list[Span]:
        return [self.tokens.span(first, stop) for first, stop in self.ranges(phrase)]

    def spelling(self, start: int, end: int) -> str:
        """The words that a selection touches, as the text spells them, on one line."""
        first = int(np.searchsorted(self.tokens.ends, start, side="right"))
        stop = int(np.searchsorted(self.tokens.starts, end))
        return self.tokens.spelling(first, stop) if first < stop else ""


def find_spans(text: str, phrases: Iterable[str], language: str = "en") -> dict[str, list[Span]]:
    matcher = Matcher(text, language)
    return {phrase: matcher.spans(phrase) for phrase in phrases}


def sentence_around(text: str, start: int, end: int, reach: int = 300) -> Span:
    """The sentence that holds a span, cut at a space where it runs on for more than `reach`."""
    left, right = max(0, start - reach), min(len(text), end + reach)
    if earlier := _sentence_ends(text, left, start):
        left = earlier[-1].end()
    elif left and (space := _SPACE.search(text, left, start)):
        left = space.end()
    if later := _sentence_ends(text, end, right):
        right = later[0].end() if later[0][0][0] not in "\r\n•" else later[0].start()
    elif right < len(text):
        right = max(end, text.rfind(" ", end, right))
    left = start - len(text[left:start].lstrip())
    return left, end + len(text[end:right].rstrip())


def _sentence_ends(text: str, start: int, end: int) -> list[re.Match[str]]:
    def is_real(match: re.Match[str]) -> bool:
        word = _LAST_WORD.search(text, max(0, match.start() - 12), match.start())
        return not (match[0].startswith(".") and word and is_abbreviation(word[0]))

    return list(filter(is_real, SENTENCE_END.finditer(text, start, end)))

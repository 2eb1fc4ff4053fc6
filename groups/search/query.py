"""A typed phrase, an abstract or a funding call, as terms to match and phrases to show.

A text's terms, in a query as in the index, are its content words and their pairs, by phrase
key.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from common.errors import InputError
from corpus.readers.record import Record
from extraction.text.document import ParsedDocument
from extraction.text.keys import phrase_key
from extraction.text.tokens import Tokens, tokenise

Terms = NDArray[np.uint32]


def _terms_by_token(tokens: Tokens) -> Iterator[tuple[int, str]]:
    """A pair is two words with neither punctuation nor a stop word between them."""
    previous = ""
    flags = zip(tokens.is_stop.tolist(), tokens.joined.tolist(), strict=True)
    for token, (key, (is_stop, is_joined)) in enumerate(zip(tokens.word_keys, flags, strict=True)):
        if is_stop or not is_joined:
            previous = ""
        for word in () if is_stop else key.split():
            yield token, word
            if previous:
                yield token, f"{previous} {word}"
            previous = word


def terms_in(text: str) -> list[str]:
    """Always by English keys: a typed phrase is too short to show its language."""
    return [term for _, term in _terms_by_token(tokenise(text))]


def hashed(terms: Iterable[str]) -> Terms:
    return np.fromiter((crc32(term.encode(errors="replace")) for term in terms), np.uint32)


LONGEST_QUERY = 100_000
# Up to this many words, the text is itself a phrase.
SHORT = 6
# On fewer words the detector guesses, after loading a model of 75 MB into the web process.
FEWEST_TO_SHOW_LANGUAGE = 40
MOST_PHRASES = 120
# An abstract is encoded from its start. A longer text opens with deadlines as often as not.
LONGEST_ABSTRACT = 400
PASSAGE_WORDS = 200


def check_length(text: str) -> None:
    if len(text) > LONGEST_QUERY:
        raise InputError(f"A search can have {LONGEST_QUERY:,} characters at most.")


class ExpertQuery:
    def __init__(self, text: str) -> None:
        check_length(text)
        self.text, self.tokens = text, tokenise(text)
        if not len(self.tokens):
            raise InputError("There is no word to search for.")
        self._occurrences = list(_terms_by_token(self.tokens))
        counts = Counter(term for _, term in self._occurrences)
        self.places = {term: place for place, term in enumerate(counts)}
        self.terms = hashed(counts)
        self.counts = np.array(list(counts.values()), float)

    @cached_property
    def phrases(self) -> dict[str, list[int]]:
        """The text's noun phrases, each with the places of its terms."""
        language = "en" if len(self.tokens) < FEWEST_TO_SHOW_LANGUAGE else ""
        candidates = ParsedDocument(Record(abstract=self.text), language).candidates
        commonest = np.argsort(-candidates.counts, kind="stable")[:MOST_PHRASES]
        phrases = [candidates.phrase(each) for each in commonest.tolist()]
        if (words := len(self.tokens)) <= SHORT:
            stretches = ((first, stop) for stop in range(words + 1) for first in range(stop))
            content = ~self.tokens.is_stop
            phrases += [
                self.tokens.spelling(a, b) for a, b in stretches if content[a] & content[b - 1]
            ]
        terms = {phrase: terms_in(phrase) for phrase in phrases}
        return {
            phrase: [self.places[term] for term in own]
            for phrase, own in terms.items()
            if own and all(term in self.places for term in own)
        }

    @cached_property
    def _keys(self) -> str:
        return f" {' '.join(self.tokens.word_keys)} "

    def share_of(self, phrase: str) -> float:
        """How much of the text this phrase is: from 1 for all, to 0 if the text does not use it."""
        key = phrase_key(phrase)
        return (len(key) + 2) / len(self._keys) if key and f" {key} " in self._keys else 0

    def without(self, phrases: Iterable[str]) -> "ExpertQuery | None":
        """The rest of the text, if any word of substance is left."""
        words = [(token, w) for token, key in enumerate(self.tokens.word_keys) for w in key.split()]
        spelt, letters = [word for _, word in words], list(self.text)
        for wanted in filter(None, (phrase_key(phrase).split() for phrase in phrases)):
            for first in (n for n in range(len(words)) if spelt[n : n + len(wanted)] == wanted):
                start, end = self.tokens.span(
                    words[first][0], words[first + len(wanted) - 1][0] + 1
                )
                letters[start:end] = ",".ljust(end - start)
        rest = "".join(letters)
        return ExpertQuery(rest) if terms_in(rest) else None

    def passage(self, weights: NDArray[np.float64]) -> str:
        """What to encode: of a long text, the sentences with most of the papers' own word pairs."""
        if len(self.tokens) <= LONGEST_ABSTRACT:
            return self.text
        sentences = self.tokens.sentences
        lengths = np.bincount(sentences)
        telling = np.zeros(len(lengths))
        for token, term in self._occurrences:
            telling[sentences[token]] += weights[self.places[term]] * (1 if " " in term else 0.1)
        best = np.argsort(-telling / np.sqrt(lengths), kind="stable")
        chosen = np.sort(best[: np.searchsorted(lengths[best].cumsum(), PASSAGE_WORDS) + 1])
        stops = lengths.cumsum()
        spans = (self.tokens.span(stops[each] - lengths[each], stops[each]) for each in chosen)
        return ". ".join(self.text[start:end] for start, end in spans)

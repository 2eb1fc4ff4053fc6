"""A record as methods see it: text without gold, and each stage worked out when first needed."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from common.errors import InputError
from corpus.readers.limits import DOCUMENT_CHARACTERS
from corpus.readers.record import PART_SEPARATOR, Record
from extraction.text.boilerplate import back_matter_start, boilerplate
from extraction.text.candidates import Candidates, Roles, find_acronyms, find_candidates, find_roles
from extraction.text.languages import LANGUAGES, detect_language
from extraction.text.matching import Matcher
from extraction.text.tagger import class_probabilities
from extraction.text.tokens import Flags, Indexes, Tokens, tokenise


class ParsedDocument:
    def __init__(
        self, record: Record, language: str = "", stop_phrases: Sequence[str] = ()
    ) -> None:
        """A record's own language outranks `language`, and either outranks detection."""
        self.id = record.id
        self.text = record.text
        if len(self.text) - 2 * len(PART_SEPARATOR) > DOCUMENT_CHARACTERS:
            raise InputError(
                f"The text has {len(self.text):,} characters; the limit is {DOCUMENT_CHARACTERS:,}."
            )
        self._language = record.language or language
        self._stop_phrases = stop_phrases
        self._authors = [author.name for author in record.authors]
        self._title_length = len(record.title)
        self._abstract_stop = len(record.title) + len(PART_SEPARATOR) + len(record.abstract)

    @cached_property
    def language(self) -> str:
        return self._language or detect_language(self.text)

    @property
    def supported(self) -> bool:
        return self.language in LANGUAGES

    @cached_property
    def tokens(self) -> Tokens:
        return tokenise(self.text, self.language, title_length=self._title_length)

    @cached_property
    def title_end(self) -> int:
        """The number of the first token after the title."""
        return int(np.searchsorted(self.tokens.starts, self._title_length))

    @cached_property
    def abstract_end(self) -> int:
        return int(np.searchsorted(self.tokens.starts, self._abstract_stop))

    @cached_property
    def main_end(self) -> int:
        """Where the acknowledgements and references begin."""
        return back_matter_start(self.tokens, self.abstract_end)

    @cached_property
    def class_probabilities(self) -> NDArray[np.float32]:
        return class_probabilities(self.tokens)

    @cached_property
    def roles(self) -> Roles:
        barred = boilerplate(self.tokens) | (not self.supported)
        for name in filter(self.text.__contains__, self._authors):
            for first, stop in self._matcher.ranges(name) if " " in name else ():
                barred[first:stop] = True
        return find_roles(self.tokens, self.class_probabilities, barred)

    @property
    def is_content(self) -> Flags:
        """Nouns, names and their modifiers."""
        return self.roles.likely_modifier

    @cached_property
    def candidates(self) -> Candidates:
        return find_candidates(self.tokens, self.roles, self.main_end, self.is_stopped)

    @cached_property
    def acronyms(self) -> dict[int, int]:
        """From the candidate that is an acronym to the one that is its long form."""
        return find_acronyms(self.candidates)

    @cached_property
    def acronym_keys(self) -> dict[str, str]:
        key = self.candidates.key
        return {key(short): key(long) for short, long in self.acronyms.items()}

    def is_stopped(self, firsts: Indexes, stops: Indexes) -> Flags:
        """Whether each range of tokens is a stop phrase or takes a piece out of one.

        A longer phrase around it is another phrase: "system" does not bar "operating system".
        """
        if not self._stop_phrases:
            return np.zeros(len(firsts), bool)
        cuts, stop_of = self._stopped
        return cuts[firsts] | cuts[stops] | (stop_of[firsts] == stops)

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.tokens)

    @cached_property
    def _stopped(self) -> tuple[Flags, Indexes]:
        """The token boundaries inside stop phrases, and where the one at each token ends."""
        cuts = np.zeros(len(self.tokens) + 1, bool)
        stop_of = np.zeros(len(self.tokens), np.intp)
        for phrase in self._stop_phrases:
            for first, stop in self._matcher.ranges(phrase):
                cuts[first + 1 : stop] = True
                stop_of[first] = max(stop, stop_of[first])
        return cuts, stop_of

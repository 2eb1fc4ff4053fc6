"""What several groups of features need to know about a document."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from extraction.text.candidates import LONGEST_PHRASE
from extraction.text.document import ParsedDocument
from extraction.text.hashes import Hashes
from extraction.text.tokens import Flags, Indexes

Columns = dict[str, NDArray | float]

# A text no longer than this is all lead, whichever field it came in.
SHORT_TEXT = 400
OPENING = 200
LONGEST_LEAD = 600
# Counting the values at each of this many levels is several times as fast as sorting them.
RANK_LEVELS = 2048


class Layout:
    """A "word" here is a distinct token key, and a "slot" is a place in a candidate."""

    def __init__(self, document: ParsedDocument) -> None:
        self.document = document
        self.tokens, self.candidates = document.tokens, document.candidates
        self.lasts = self.candidates.firsts + self.candidates.lengths - 1
        self.counts = self.candidates.counts.astype(np.float32)

    @cached_property
    def lead_end(self) -> int:
        """The end of the title and abstract, or else of the opening."""
        document = self.document
        if len(self.tokens) <= SHORT_TEXT:
            return len(self.tokens)
        if document.abstract_end == document.title_end:
            return min(document.title_end + OPENING, LONGEST_LEAD, len(self.tokens))
        return min(document.abstract_end, LONGEST_LEAD)

    @cached_property
    def _words(self) -> tuple[Hashes, Indexes, Indexes]:
        return np.unique(self.tokens.traits["hash"], return_index=True, return_inverse=True)

    @property
    def word_hashes(self) -> Hashes:
        return self._words[0]

    @property
    def word_spellings(self) -> Indexes:
        """The first spelling of each word, as a place in `Tokens.keys` or `Tokens.traits`."""
        return self._words[1]

    @cached_property
    def words(self) -> Indexes:
        """The word of each token."""
        return self._words[2][self.tokens.ids]

    def count_words(self, stop: int, weights: NDArray | None = None) -> NDArray[np.float32]:
        counts = np.bincount(self.words[:stop], weights, minlength=len(self.word_hashes))
        return counts.astype(np.float32)

    @cached_property
    def word_counts(self) -> NDArray[np.float32]:
        return self.count_words(len(self.tokens))

    @cached_property
    def _slot_tokens(self) -> Indexes:
        """A row for each slot. Those past a candidate's end repeat its last token."""
        return np.minimum(self.candidates.firsts + np.arange(LONGEST_PHRASE)[:, None], self.lasts)

    @cached_property
    def slots(self) -> Indexes:
        return self.words[self._slot_tokens]

    @cached_property
    def filled(self) -> Flags:
        """The slots that hold a word of the candidate's own, other than a connector."""
        inside = np.arange(LONGEST_PHRASE)[:, None] < self.candidates.lengths
        return (
            inside & ~self.tokens.is_stop[self._slot_tokens]
            | (np.arange(LONGEST_PHRASE) == 0)[:, None]
        )

    @cached_property
    def shares(self) -> NDArray[np.float32]:
        return self.filled / self.filled.sum(axis=0, dtype=np.float32)

    def mean(self, by_word: NDArray) -> NDArray:
        return (by_word[self.slots] * self.shares).sum(axis=0)

    def summary(self, name: str, by_word: NDArray) -> Columns:
        values = by_word[self.slots]
        return {
            f"{name}_first": values[0],
            f"{name}_last": values[-1],
            f"{name}_mean": (values * self.shares).sum(axis=0),
            f"{name}_least": values.min(axis=0),
        }

    def total(self, by_occurrence: NDArray) -> NDArray[np.float32]:
        if by_occurrence.dtype == bool:
            return self.candidates.count(by_occurrence).astype(np.float32)
        return np.bincount(self.candidates.owners, by_occurrence).astype(np.float32)

    def share(self, by_occurrence: NDArray) -> NDArray[np.float32]:
        return self.total(by_occurrence) / self.counts


def log_rank(values: NDArray) -> NDArray[np.float32]:
    """The logarithm of each value's place from the top. Nearly equal values share a place."""
    below = values.max() - values
    levels = np.rint(below * (RANK_LEVELS / (below.max() or 1))).astype(np.intp)
    ties = np.bincount(levels)
    return np.log(np.cumsum(ties)[levels] - (ties[levels] - 1) / 2, dtype=np.float32)

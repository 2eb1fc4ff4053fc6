"""Counts of every phrase that a text uses, whether alone or inside a longer one.

Tallies add up, so a group's is the sum of its members'.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from extraction.ranker.analysis import Analysis
from extraction.text.hashes import BASE, hash_keys, look_up
from extraction.text.keys import phrase_key
from extraction.text.languages import stop_words

ROWS_BEFORE_MERGING = 500_000


def key_hashes(keys: Iterable[str]) -> np.ndarray:
    return hash_keys(list(keys))[0]


class Tally(NamedTuple):
    hashes: np.ndarray
    """Sorted and distinct."""
    counts: np.ndarray
    """One row a hash; the owner says what the columns count."""

    @classmethod
    def of(cls, hashes: np.ndarray, counts: np.ndarray) -> "Tally":
        """Sums the rows of equal hashes."""
        if not len(hashes):
            return cls(hashes, counts.astype(np.uint32))
        order = np.argsort(hashes)
        hashes = hashes[order]
        starts = np.flatnonzero(np.concatenate(([True], hashes[1:] != hashes[:-1])))
        return cls(hashes[starts], np.add.reduceat(counts.take(order, 0), starts, dtype=np.uint32))

    @classmethod
    def sum(cls, tallies: Iterable["Tally"], columns: int) -> "Tally":
        running = RunningTally(columns)
        for tally in tallies:
            running.add(tally)
        return running.total()

    def lookup(self, hashes: np.ndarray) -> np.ndarray:
        """The counts of each hash, as signed numbers: zeros for one that was never counted."""
        rows = look_up(self.hashes, hashes)
        found = np.zeros((len(hashes), self.counts.shape[1]), np.int64)
        found[rows >= 0] = self.counts[rows[rows >= 0]]
        return found

    def with_presence(self) -> "Tally":
        """A column of ones, then the last column: summed, they give users and occurrences."""
        occurrences = self.counts[:, -1]
        return Tally(self.hashes, np.column_stack((np.ones_like(occurrences), occurrences)))

    def column_sum(self, column: int) -> int:
        return int(self.counts[:, column].sum())

    def merged(self) -> "Tally":
        return self


class AmendedTally(NamedTuple):
    """A large tally with a small change, which is applied to each look-up and copies nothing."""

    base: "Tally | AmendedTally"
    removed: Tally
    added: Tally

    def lookup(self, hashes: np.ndarray) -> np.ndarray:
        return self.base.lookup(hashes) - self.removed.lookup(hashes) + self.added.lookup(hashes)

    def column_sum(self, column: int) -> int:
        return (
            self.base.column_sum(column)
            - self.removed.column_sum(column)
            + self.added.column_sum(column)
        )

    def merged(self) -> Tally:
        # Unsigned numbers wrap around, so adding the negation subtracts.
        parts = self.base.merged(), self.added, Tally(self.removed.hashes, -self.removed.counts)
        hashes, counts = Tally.of(*map(np.concatenate, zip(*parts, strict=True)))
        return Tally(hashes[counts[:, 0] > 0], counts[counts[:, 0] > 0])


class RunningTally:
    """Holds little more than its total in memory, however many tallies are added."""

    def __init__(self, columns: int) -> None:
        self._parts = [Tally(np.empty(0, np.uint64), np.empty((0, columns), np.uint32))]
        self._unmerged_rows = 0

    def add(self, tally: Tally) -> None:
        self._parts.append(tally)
        self._unmerged_rows += len(tally.hashes)
        if self._unmerged_rows > max(ROWS_BEFORE_MERGING, len(self._parts[0].hashes)):
            self.total()

    def total(self) -> Tally:
        if self._unmerged_rows:
            self._parts = [Tally.of(*map(np.concatenate, zip(*self._parts, strict=True)))]
            self._unmerged_rows = 0
        return self._parts[0]


LONGEST_COUNTED = 5
BREAK = "|"


@cache
def stop_keys(language: str) -> frozenset[str]:
    return frozenset(phrase_key(word, language) for word in stop_words(language)) | {BREAK}


def trimmed(key: str, language: str) -> str:
    """Without the stop words at its ends: "the cloud" is counted as "cloud"."""
    words, stops = key.split(), stop_keys(language)
    content = [place for place, word in enumerate(words) if word not in stops]
    return " ".join(words[content[0] : content[-1] + 1]) if content else ""


def is_always_counted(key: str, language: str) -> bool:
    words, stops = key.split(), stop_keys(language)
    return len(words) <= LONGEST_COUNTED and words[0] not in stops and words[-1] not in stops


def uses_of(analysis: Analysis) -> Tally:
    """Occurrences of each candidate, and of each short run with no stop word at an end."""
    words, stops = analysis.key_text.split(), stop_keys(analysis.language)
    is_edge = np.fromiter((word not in stops for word in words), bool, len(words))
    is_break = np.fromiter((word == BREAK for word in words), bool, len(words))
    runs = window_hashes(words, is_edge, is_break, LONGEST_COUNTED)
    others = [
        row
        for row, key in enumerate(analysis.keys)
        if not is_always_counted(key, analysis.language)
    ]
    hashes = np.concatenate((runs, key_hashes(analysis.keys[row] for row in others)))
    counts = np.concatenate((np.ones(len(runs), np.int64), analysis.counts[others]))
    return Tally.of(hashes, counts.astype(np.uint32)[:, None])


def window_hashes(
    words: Sequence[str], is_edge: np.ndarray, is_break: np.ndarray, longest: int
) -> np.ndarray:
    """The hash of every run of words that holds no break and has an edge word at each end."""
    single = key_hashes(words)
    hashes, is_open = single, is_edge
    found = [single[is_edge]]
    for last in range(1, longest):
        hashes = hashes[:-1] * np.uint64(BASE) + single[last:]
        is_open = is_open[:-1] & ~is_break[last:]
        found.append(hashes[is_open & is_edge[last:]])
    return np.concatenate(found)

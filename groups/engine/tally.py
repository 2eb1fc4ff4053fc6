"""Counts by phrase. Tallies add up, so a group's is the sum of its members'."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from extraction.engine.hashes import hash_keys, look_up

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

"""What the whole collection says of each phrase, whatever the group."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from groups.engine.packing import pack, unpack
from groups.engine.summary import Summary
from groups.engine.tally import RunningTally, Tally
from groups.engine.traits import TRAITS

# Fractions are added up as whole numbers of this many parts.
PARTS = 100
SUMMED_TRAITS = ("score", "in_title", "whole")


@dataclass(frozen=True, eq=False)
class Statistics:
    documents: int
    occurrences: int
    uses: Tally
    """Documents and occurrences. Phrases of one document, which are most, are not kept."""
    traits: Tally
    """Over the documents that shortlist a phrase: their number, and the `SUMMED_TRAITS`."""

    @classmethod
    def of(cls, summaries: Iterable[Summary]) -> "Statistics":
        documents, traits = 0, RunningTally(1 + len(SUMMED_TRAITS))
        uses = RunningTally(2)
        for summary in summaries:
            if summary.keys:
                documents += 1
                uses.add(summary.uses.with_presence())
                traits.add(Tally(summary.hashes, summed_traits(summary.traits)))
        occurrences = int(uses.total().counts[:, 1].sum())
        return cls(documents, occurrences, repeated(uses.total()), repeated(traits.total()))

    def documents_using(self, hashes: np.ndarray) -> np.ndarray:
        """For phrases of some document, which therefore have at least one."""
        return np.maximum(1, self.uses.lookup(hashes)[:, 0])

    def total(self, trait: str, hashes: np.ndarray) -> np.ndarray:
        """One of the `SUMMED_TRAITS`."""
        return self.traits.lookup(hashes)[:, 1 + SUMMED_TRAITS.index(trait)] / PARTS

    def frequencies(self, hashes: np.ndarray) -> np.ndarray:
        return np.maximum(1, self.uses.lookup(hashes)[:, 1]) / max(1, self.occurrences)

    def to_bytes(self) -> bytes:
        return pack([self.documents, self.occurrences], [*self.uses, *self.traits])

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "Statistics":
        (documents, occurrences), arrays = unpack(data)
        return cls(documents, occurrences, Tally(*arrays[:2]), Tally(*arrays[2:]))


def summed_traits(traits: np.ndarray) -> np.ndarray:
    parts = np.rint(PARTS * traits[:, [TRAITS.index(name) for name in SUMMED_TRAITS]].astype(float))
    return np.column_stack((np.ones(len(traits)), parts)).astype(np.uint32)


def repeated(tally: Tally) -> Tally:
    rows = tally.counts[:, 0] > 1
    return Tally(tally.hashes[rows], tally.counts[rows])

"""How often each phrase and word was seen in the training corpora, and how often it was gold."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from extraction.engine.hashes import Hashes, look_up


class Count(IntEnum):
    """Each is a number of documents."""

    TEXT = 0
    LEAD = 1
    """With it in the title or abstract."""
    GOLD = 2
    """With the phrase as a keyphrase, or the word in one."""
    LEAD_GOLD = 3
    """Both of those."""
    FIRST = 4
    """With the word in the lead, and first in a keyphrase of several words."""
    LAST = 5


@dataclass(frozen=True)
class Table:
    hashes: NDArray[np.uint32]
    """Sorted. Half of the bits are enough to tell a few hundred thousand phrases apart."""
    counts: NDArray[np.uint16]
    """A row for each hash, and a last one of zeros."""

    def of(self, hashes: Hashes) -> NDArray[np.float32]:
        """A row for each `Count`."""
        rows = look_up(self.hashes, shorten(hashes))
        return self.counts.take(rows, axis=0).T.astype(np.float32, order="C")


def shorten(hashes: Hashes) -> NDArray[np.uint32]:
    return (hashes >> np.uint64(32)).astype(np.uint32)


@dataclass(frozen=True)
class Statistics:
    documents: int
    phrases: Table
    words: Table

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            documents=self.documents,
            phrases=self.phrases.hashes,
            phrase_counts=self.phrases.counts,
            words=self.words.hashes,
            word_counts=self.words.counts,
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            phrases = Table(file["phrases"], file["phrase_counts"])
            return cls(int(file["documents"]), phrases, Table(file["words"], file["word_counts"]))

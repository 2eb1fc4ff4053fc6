"""What the ranker knows from outside a document.

That is how often each phrase and word was seen in the training corpora and how often it was
gold, and a small vector for each English word, distilled from a sentence encoder.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from extraction.ranker.shipped import MEANINGS_FILE
from extraction.text.hashes import Hashes, hash_keys, look_up
from extraction.text.tokens import Indexes, Tokens

MEANING_DIMENSIONS = 64
MEANING_SCALE = 127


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
class CountTable:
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
    phrases: CountTable
    words: CountTable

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
            phrases = CountTable(file["phrases"], file["phrase_counts"])
            return cls(
                int(file["documents"]), phrases, CountTable(file["words"], file["word_counts"])
            )


@cache
def _meanings() -> tuple[NDArray[np.uint64], NDArray[np.int8]]:
    """Sorted hashes of word keys, and their vectors. A last row of zeros serves unknown words."""
    with np.load(MEANINGS_FILE) as file:
        return file["hashes"], file["vectors"]


def word_vectors(tokens: Tokens, words: Indexes, key_hashes: Hashes) -> NDArray[np.float32]:
    """A row for each distinct word. An unknown compound takes the vector of its last part."""
    hashes, vectors = _meanings()
    rows = look_up(hashes, key_hashes)
    unknown = np.flatnonzero((rows < 0) & tokens.traits["compound"][words])
    last_parts = [tokens.keys[word].rpartition(" ")[2] for word in words[unknown].tolist()]
    rows[unknown] = look_up(hashes, hash_keys(last_parts)[0])
    return vectors.take(rows, axis=0) * np.float32(1 / MEANING_SCALE)

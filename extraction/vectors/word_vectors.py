"""Words with their vectors, wherever those were trained."""

import json
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from extraction.arrays import pack, unpack


def unit(vectors: np.ndarray) -> np.ndarray:
    """A vector, or each row of a matrix, at length 1. Zero stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


class WordVectors:
    """Row i of `matrix` belongs to `words[i]`. Words are in lower case."""

    def __init__(self, words: Sequence[str], matrix: np.ndarray) -> None:
        self.words = list(words)
        self.matrix = np.asarray(matrix, dtype=np.float32)
        self.rows = {word: row for row, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self.rows

    def __getitem__(self, word: str) -> np.ndarray:
        return self.matrix[self.rows[word]]

    @property
    def dimensions(self) -> int:
        return self.matrix.shape[1]

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        """One row for each word: zeros for a word that has no vector."""
        rows = np.array([self.rows.get(word, -1) for word in words], dtype=np.intp)
        found = np.zeros((len(words), self.dimensions), dtype=np.float32)
        found[rows >= 0] = self.matrix[rows[rows >= 0]]
        return found

    def mean(self, words: Iterable[str]) -> np.ndarray:
        """The mean over the words that have a vector, repeats counted; zeros if none has."""
        rows = [self.rows[word] for word in words if word in self.rows]
        return self.matrix[rows].sum(axis=0) / max(1, len(rows))

    def to_bytes(self) -> bytes:
        # As JSON, since numpy would pad every word to the length of the longest.
        words = np.frombuffer(json.dumps(self.words).encode(), dtype=np.uint8)
        return pack(words=words, matrix=self.matrix)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = unpack(data)
        return cls(json.loads(arrays["words"].tobytes()), arrays["matrix"])

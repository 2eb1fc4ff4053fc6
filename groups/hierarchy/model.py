"""What the paper's methods learn from a collection: word vectors, and the network over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np

from extraction.vectors.word_vectors import WordVectors, unit
from groups.engine.packing import pack, unpack
from groups.hierarchy.network import Network
from groups.hierarchy.report import Report


def phrase_vectors(vectors: WordVectors, keys: Sequence[str]) -> np.ndarray:
    """The mean of each phrase's known words, at length 1; zeros if no word of it is known."""
    phrases = [key.split() for key in keys]
    if not phrases:
        return vectors.lookup([])
    starts = np.cumsum([0, *map(len, phrases[:-1])])
    words = vectors.lookup([word for phrase in phrases for word in phrase])
    return unit(np.add.reduceat(words, starts))


@dataclass(frozen=True, eq=False)
class HierarchyModel:
    vectors: WordVectors
    """By word key, so that a plural shares its singular's vector."""
    network: Network | None = None
    report: Report | None = None

    @cached_property
    def version(self) -> str:
        digest = blake2b(digest_size=6)
        for array in (self.vectors.matrix, *self._weights):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    @property
    def _weights(self) -> list[np.ndarray]:
        return list(vars(self.network).values()) if self.network else []

    def to_bytes(self) -> bytes:
        header = {"words": self.vectors.words, "report": self.report and self.report.to_dict()}
        return pack(header, [self.vectors.matrix, *self._weights])

    @classmethod
    def from_bytes(cls, data: bytes) -> "HierarchyModel":
        header, (matrix, *weights) = unpack(data)
        return cls(
            WordVectors(header["words"], matrix),
            Network(*weights) if weights else None,
            header["report"] and Report.from_dict(header["report"]),
        )

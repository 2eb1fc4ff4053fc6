"""TF-IDF: a phrase's count in the document, times its rarity in the collection."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import pack, unpack
from extraction.methods.base import Gold, Keyphrase, Rank
from extraction.methods.baselines import best, counts_in_scope
from extraction.methods.settings import Settings
from extraction.text.document import ParsedDocument
from extraction.text.hashes import Hashes, look_up

VERSION = "1"


@dataclass(frozen=True)
class DocumentFrequencies:
    """Phrases of only one document are not listed, and an unseen phrase counts as one of them."""

    documents: NDArray
    hashes: Hashes
    counts: NDArray

    @classmethod
    def of(cls, documents: Sequence[Hashes]) -> Self:
        everything = np.concatenate([np.empty(0, np.uint64), *documents])
        hashes, counts = np.unique(everything, return_counts=True)
        return cls(np.array(max(1, len(documents))), hashes[counts > 1], counts[counts > 1])

    def idf(self, hashes: Hashes) -> NDArray:
        """Above zero even for a phrase that every document has, so one document ranks by count."""
        return np.log2(
            (self.documents + 1) / np.append(self.counts, 1)[look_up(self.hashes, hashes)]
        )


def fit(documents: Iterable[ParsedDocument], settings: Settings, gold: Gold | None) -> bytes:
    phrases = [
        document.candidates.hashes[counts_in_scope(document, settings) > 0]
        for document in documents
        if document.supported
    ]
    return pack(**vars(DocumentFrequencies.of(phrases)))


def prepare(settings: Settings, model: bytes) -> Rank:
    frequencies = DocumentFrequencies(**unpack(model))

    def rank(document: ParsedDocument) -> list[Keyphrase]:
        counts = counts_in_scope(document, settings)
        scores = np.where(counts > 0, counts * frequencies.idf(document.candidates.hashes), -np.inf)
        return best(document, document.candidates, scores, settings)

    return rank

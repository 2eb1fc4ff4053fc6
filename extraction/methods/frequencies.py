"""In how many documents of a collection each phrase occurs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from extraction.engine.hashes import Hashes, look_up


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

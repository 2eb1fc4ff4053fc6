"""A group's phrases as vectors: what sScore and the count of children are measured against."""

from collections.abc import Mapping, Sequence

import numpy as np

from groups.hierarchy.model import HierarchyModel, phrase_vectors

# A larger group's child counts are estimated from this many of its phrases.
SAMPLED_CHILDREN = 300
# Equation 7 divides by the count. Half a child keeps such a phrase the most specific of all.
NO_CHILDREN = 0.5


class PhraseSpace:
    def __init__(self, pool: Mapping[str, int], model: HierarchyModel, seed: int = 0) -> None:
        """`pool` gives the number of members that have each phrase key."""
        self.model = model
        keys = [key for key in pool if self.knows(key)]
        vectors = phrase_vectors(model.vectors, keys)
        weights = np.array([pool[key] for key in keys], np.float32)
        self.size = len(keys)
        self.mean = weights @ vectors / max(1, weights.sum())
        rows = np.random.default_rng(seed).permutation(len(keys))[:SAMPLED_CHILDREN]
        self.pooled = frozenset(keys)
        self.sampled = frozenset(keys[row] for row in rows)
        self.sample = vectors[rows]
        self._children: dict[str, float] = {}

    def knows(self, key: str) -> bool:
        return any(word in self.model.vectors for word in key.split())

    def or_left_out(self, keys: Sequence[str], scores: np.ndarray) -> np.ndarray:
        """A phrase with no known word has no place in the space, and so no score."""
        return np.where([self.knows(key) for key in keys], scores, -np.inf)

    def similarities(self, keys: Sequence[str]) -> np.ndarray:
        """Equation 3. The mean of the cosines is one product with the mean unit vector."""
        return (phrase_vectors(self.model.vectors, keys) @ self.mean).astype(np.float64)

    def specificities(self, keys: Sequence[str], alpha: float) -> np.ndarray:
        """(1/M)^alpha."""
        return np.maximum(self.children(keys), NO_CHILDREN) ** -alpha

    def children(self, keys: Sequence[str]) -> np.ndarray:
        """M: how many of the group's other phrases the network puts under each phrase."""
        if new := [key for key in keys if key not in self._children]:
            self._children.update(zip(new, self._count_children(new).tolist(), strict=True))
        return np.array([self._children[key] for key in keys])

    def _count_children(self, keys: list[str]) -> np.ndarray:
        network = self.model.network
        assert network is not None
        vectors = phrase_vectors(self.model.vectors, keys)
        sampled = np.array([key in self.sampled for key in keys])
        pooled = np.array([key in self.pooled for key in keys])
        own_child = sampled & (network.log_odds(np.hstack((vectors, vectors))) > 0)
        counts = np.maximum(0, network.count_children(vectors, self.sample) - own_child)
        return counts * (self.size - pooled) / np.maximum(1, len(self.sample) - sampled)

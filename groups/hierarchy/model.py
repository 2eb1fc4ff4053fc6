"""What the paper's methods learn from a collection: word vectors, and the network over them.

The network predicts in numpy: only training needs torch. `PhraseSpace` holds a group's phrases
as vectors, which sScore and the count of children are measured against.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np

from common.packing import pack, unpack
from extraction.vectors.word_vectors import WordVectors, unit

# The first layer's activations for this many pairs fit in a core's cache.
PAIRS_AT_ONCE = 2048


def sigmoid(drive: np.ndarray) -> np.ndarray:
    # Unlike 1 / (1 + exp(-x)), this cannot overflow.
    return 0.5 + 0.5 * np.tanh(0.5 * drive)


@dataclass(frozen=True, eq=False)
class BeliefNetwork:
    """Says whether one phrase is another's child, from the parent's vector and then the child's."""

    first_weights: np.ndarray
    first_bias: np.ndarray
    second_weights: np.ndarray
    second_bias: np.ndarray
    output_weights: np.ndarray
    output_bias: np.ndarray

    def log_odds(self, pairs: np.ndarray) -> np.ndarray:
        return self._above_first_layer(pairs @ self.first_weights + self.first_bias)

    def count_children(self, parents: np.ndarray, children: np.ndarray) -> np.ndarray:
        """For each of `parents`, how many of `children` the network puts under it."""
        # The first layer is linear in each half of its input, so it is applied once a phrase.
        parent_weights, child_weights = np.split(self.first_weights, 2)
        as_parent = parents @ parent_weights + self.first_bias
        as_child = children @ child_weights
        counts = np.zeros(len(parents), np.int64)
        step = max(1, PAIRS_AT_ONCE // max(1, len(children)))
        for start in range(0, len(parents), step):
            drive = as_parent[start : start + step, None] + as_child
            counts[start : start + step] = (self._above_first_layer(drive) > 0).sum(1)
        return counts

    def _above_first_layer(self, drive: np.ndarray) -> np.ndarray:
        second = sigmoid(sigmoid(drive) @ self.second_weights + self.second_bias)
        return second @ self.output_weights + self.output_bias


class Pair(NamedTuple):
    parent: str
    child: str
    is_child: bool
    held_out: bool


class Examples(NamedTuple):
    pairs: np.ndarray
    """One row a pair: the parent's vector, then the child's."""
    is_child: np.ndarray


class Epoch(NamedTuple):
    number: int
    loss: float
    accuracy: float
    held_out_loss: float
    held_out_accuracy: float


@dataclass(frozen=True)
class HierarchyReport:
    pairs: list[Pair]
    pairs_without_vectors: int
    """Pairs that were left out because none of a phrase's words has a vector."""
    reconstruction_errors: list[list[float]]
    """Of each RBM, after each epoch of pre-training."""
    curve: list[Epoch]
    held_out_auc: float
    seed: int

    @property
    def held_out_accuracy(self) -> float:
        return self.curve[-1].held_out_accuracy

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "HierarchyReport":
        rows: dict[str, Any] = {
            "pairs": [Pair(*pair) for pair in stored["pairs"]],
            "curve": [Epoch(*epoch) for epoch in stored["curve"]],
        }
        return cls(**stored | rows)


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
    network: BeliefNetwork | None = None
    report: HierarchyReport | None = None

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
            BeliefNetwork(*weights) if weights else None,
            header["report"] and HierarchyReport.from_dict(header["report"]),
        )


# A larger group's child counts are estimated from this many of its phrases.
SAMPLED_CHILDREN = 300
# Equation 7 divides by the count. Half a child keeps such a phrase the most specific of all.
NO_CHILDREN = 0.5
MOST_COUNTS_KEPT = 50_000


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
        self._children: Mapping[str, float] = {}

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
        known = self._children
        if new := [key for key in keys if key not in known]:
            known = {**known, **dict(zip(new, self._count_children(new).tolist(), strict=True))}
            # Threads share a space, so its counts are replaced whole, and never changed.
            self._children = known if len(known) <= MOST_COUNTS_KEPT else {}
        return np.array([known[key] for key in keys])

    def _count_children(self, keys: list[str]) -> np.ndarray:
        network = self.model.network
        assert network is not None
        vectors = phrase_vectors(self.model.vectors, keys)
        sampled = np.array([key in self.sampled for key in keys])
        pooled = np.array([key in self.pooled for key in keys])
        own_child = sampled & (network.log_odds(np.hstack((vectors, vectors))) > 0)
        counts = np.maximum(0, network.count_children(vectors, self.sample) - own_child)
        return counts * (self.size - pooled) / np.maximum(1, len(self.sample) - sampled)

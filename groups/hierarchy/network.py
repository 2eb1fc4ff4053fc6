"""A trained Deep Belief Network's predictions, in numpy: only training needs torch."""

from dataclasses import dataclass

import numpy as np

# The first layer's activations for this many pairs fit in a core's cache.
PAIRS_AT_ONCE = 2048


def sigmoid(drive: np.ndarray) -> np.ndarray:
    # Unlike 1 / (1 + exp(-x)), this cannot overflow.
    return 0.5 + 0.5 * np.tanh(0.5 * drive)


@dataclass(frozen=True, eq=False)
class Network:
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

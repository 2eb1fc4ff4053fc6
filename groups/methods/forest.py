"""Boosted trees of one depth, as arrays: predicting with them needs only numpy."""

from typing import Any, NamedTuple

import numpy as np

DEPTH = 4
SPLITS = 2**DEPTH - 1
ROWS_AT_ONCE = 256


class Forest(NamedTuple):
    """A row a tree. Node i's children are 2i + 1 and, above its threshold, 2i + 2."""

    features: np.ndarray
    thresholds: np.ndarray
    leaves: np.ndarray

    @classmethod
    def of_lightgbm(cls, model: dict[str, Any]) -> "Forest":
        """From `Booster.dump_model()`. A leaf above the full depth fills all those under it."""
        trees = model["tree_info"]
        shape = len(trees), SPLITS
        forest = cls(
            np.zeros(shape, np.int16),
            np.zeros(shape, np.float32),
            np.zeros((len(trees), SPLITS + 1), np.float32),
        )
        for number, tree in enumerate(trees):
            nodes = [tree["tree_structure"]]
            for place in range(SPLITS):
                node = nodes[place]
                forest.features[number, place] = node.get("split_feature", 0)
                forest.thresholds[number, place] = node.get("threshold", 0)
                nodes += [node.get("left_child", node), node.get("right_child", node)]
            forest.leaves[number] = [node["leaf_value"] for node in nodes[SPLITS:]]
        return forest

    def followed_by(self, other: "Forest") -> "Forest":
        return Forest(*map(np.concatenate, zip(self, other, strict=True)))

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        parts = [
            self._log_odds(rows[at : at + ROWS_AT_ONCE]) for at in range(0, len(rows), ROWS_AT_ONCE)
        ]
        return np.concatenate([np.empty(0), *parts])

    def _log_odds(self, rows: np.ndarray) -> np.ndarray:
        # Testing every split at once is quicker in numpy than following one path for each row.
        above = np.ascontiguousarray(rows.T)[self.features.T] > self.thresholds.T[:, :, None]
        above = above.view(np.uint8)
        # From the lowest level up, each node takes the number of the leaf that its rows reach.
        reached = np.arange(SPLITS + 1, dtype=np.uint8)[:, None, None]
        for level in reversed(range(DEPTH)):
            left, right = reached[::2], reached[1::2]
            reached = left + (right - left) * above[2**level - 1 : 2 ** (level + 1) - 1]
        starts = np.arange(0, self.leaves.size, SPLITS + 1)[:, None]
        return self.leaves.take(starts + reached[0]).sum(0, dtype=np.float64)

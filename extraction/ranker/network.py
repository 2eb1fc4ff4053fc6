"""Small feed-forward networks, run with numpy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
# Weights (inputs by outputs) and biases. All but the last are followed by a ReLU.
Layers = list[tuple[Matrix, Matrix]]
# A text unlike any in training must not push a feature far past what the networks have met.
FURTHEST = 5
FINALISTS = 80


@dataclass(frozen=True)
class Network:
    """A tiny screen scores every candidate, and a panel of larger ones scores the best again."""

    mean: Matrix
    scale: Matrix
    screen: Layers
    panel: Layers
    """Each array has a first axis for the members."""

    def standardise(self, features: Matrix) -> Matrix:
        values = features - self.mean
        values /= self.scale
        return np.clip(values, -FURTHEST, FURTHEST, out=values)

    def logits(self, features: Matrix) -> Matrix:
        """`features` has a row for each candidate of one document."""
        values = self.standardise(features)
        logits = _run(self.screen, values)
        finalists = np.argsort(-logits)[:FINALISTS]
        logits[finalists] = _run(self.panel, values[finalists]).mean(axis=0)
        return logits

    def save(self, path: Path) -> None:
        arrays = [array.astype(np.float16) for layer in self.screen + self.panel for array in layer]
        np.savez(path, len(self.screen), self.mean, self.scale, *arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            depth, mean, scale, *rest = (file[name].astype(np.float32) for name in file.files)
        layers = list(zip(rest[::2], rest[1::2], strict=True))
        return cls(mean, scale, layers[: int(depth)], layers[int(depth) :])


def _run(layers: Layers, values: Matrix) -> Matrix:
    for number, (weights, biases) in enumerate(layers):
        values = (np.maximum(values, 0, out=values) if number else values) @ weights
        values += biases
    return values[..., 0]

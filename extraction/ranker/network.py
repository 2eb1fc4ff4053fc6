"""A small feed-forward network, run with numpy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
# A text unlike any in training must not push a feature far past what the network has met.
FURTHEST = 5


@dataclass(frozen=True)
class Network:
    mean: Matrix
    scale: Matrix
    layers: list[tuple[Matrix, Matrix]]
    """Weights (inputs by outputs) and biases. All but the last are followed by a ReLU."""

    def logits(self, features: Matrix) -> Matrix:
        values = (features - self.mean) / self.scale
        np.clip(values, -FURTHEST, FURTHEST, out=values)
        for number, (weights, biases) in enumerate(self.layers):
            values = (np.maximum(values, 0, out=values) if number else values) @ weights
            values += biases
        return values[:, 0]

    def save(self, path: Path) -> None:
        layers = [array.astype(np.float16) for layer in self.layers for array in layer]
        np.savez(path, self.mean, self.scale, *layers)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            mean, scale, *rest = (file[name].astype(np.float32) for name in file.files)
        return cls(mean, scale, list(zip(rest[::2], rest[1::2], strict=True)))

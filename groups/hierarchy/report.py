"""What the network learns from, and what a manager sees of its training."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np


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
class Report:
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
    def from_dict(cls, stored: dict[str, Any]) -> "Report":
        rows: dict[str, Any] = {
            "pairs": [Pair(*pair) for pair in stored["pairs"]],
            "curve": [Epoch(*epoch) for epoch in stored["curve"]],
        }
        return cls(**stored | rows)

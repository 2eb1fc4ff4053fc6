"""The learned half of `contrast`: how likely each candidate is to name what its member is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path

import numpy as np

from groups.engine.member import Member
from groups.engine.packing import pack, unpack
from groups.engine.statistics import Statistics
from groups.hierarchy.network import sigmoid
from groups.methods.contrast_features import describe
from groups.methods.forest import Forest

SHIPPED = Path(__file__).parent / "contrast.model"


@dataclass(frozen=True, eq=False)
class ContrastModel:
    features: tuple[str, ...]
    forest: Forest

    def centralities(self, members: Sequence[Member], statistics: Statistics) -> list[np.ndarray]:
        if not members:
            return []
        rows = [describe(member, statistics, self.features) for member in members]
        chances = sigmoid(self.forest.log_odds(np.concatenate(rows)))
        return np.split(chances, np.cumsum([len(each) for each in rows[:-1]]))

    @cached_property
    def version(self) -> str:
        return blake2b(self.to_bytes(), digest_size=6).hexdigest()

    def to_bytes(self) -> bytes:
        return pack(self.features, self.forest)

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "ContrastModel":
        features, arrays = unpack(data)
        return cls(tuple(features), Forest(*arrays))


@cache
def shipped_model() -> ContrastModel:
    return ContrastModel.from_bytes(SHIPPED.read_bytes())

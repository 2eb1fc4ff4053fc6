"""The learned half of `contrast`: how likely each candidate is to name what its member is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path

import numpy as np

from corpus.readers.record import Record
from extraction.ranker.fingerprints import fingerprints
from groups.engine.member import Member
from groups.engine.packing import pack, unpack
from groups.engine.statistics import Statistics
from groups.hierarchy.network import sigmoid
from groups.methods.contrast_features import as_rows, columns_of
from groups.methods.contrast_rules import weights_of
from groups.methods.forest import Forest

SHIPPED = Path(__file__).parent / "contrast.model"
SHIPPED_FINGERPRINTS = SHIPPED.with_name("contrast_fingerprints.npy")


@dataclass(frozen=True, eq=False)
class ContrastModel:
    features: tuple[str, ...]
    forest: Forest

    def centralities(self, members: Sequence[Member], statistics: Statistics) -> list[np.ndarray]:
        if not members:
            return []
        described = [columns_of(member, statistics) for member in members]
        columns = {
            name: np.concatenate([each[name] for each in described]) for name in described[0]
        }
        chances = sigmoid(self.forest.log_odds(as_rows(columns, self.features)))
        ends = np.cumsum([len(member.candidates) for member in members])
        return np.split(chances * weights_of(columns), ends[:-1])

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


def was_fitted_on(record: Record) -> bool:
    """Whether the shipped model learned from this document's labels."""
    return not _learned().isdisjoint(fingerprints(record))


@cache
def _learned() -> frozenset[int]:
    return frozenset(np.load(SHIPPED_FINGERPRINTS).tolist())

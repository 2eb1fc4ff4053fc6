"""The paper's baseline: a member's leading candidates in a seeded random order."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from groups.methods.base import Background, Standing
from groups.methods.table import GroupSettings
from groups.peers.counts import Peers

VERSION = "1"


def score(
    standings: Sequence[Standing], peers: Peers, background: Background, settings: GroupSettings
) -> list[np.ndarray]:
    return [_shuffled(standing, settings.seed) for standing in standings]


def _shuffled(standing: Standing, seed: int) -> np.ndarray:
    candidates = standing.member.candidates
    scores = np.random.default_rng([seed, crc32(str(standing.member.id).encode())]).random(
        len(candidates)
    )
    scores[len(candidates.leading) :] = -np.inf
    return scores

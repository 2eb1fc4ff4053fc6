"""The default: phrases that are central to the member and rare among these peers."""

from collections.abc import Sequence

import numpy as np

from groups.engine.peers import Peers
from groups.methods.base import Background, Standing
from groups.methods.settings import GroupSettings

VERSION = "1"


def score(
    standings: Sequence[Standing], peers: Peers, background: Background, settings: GroupSettings
) -> list[np.ndarray]:
    return [
        np.where(
            standing.is_rare & (standing.centrality > 0),
            standing.centrality * (1 - standing.peer_share),
            -np.inf,
        )
        for standing in standings
    ]

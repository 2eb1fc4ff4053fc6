"""Class-based TF-IDF (Grootendorst 2022), with each member as a class."""

from collections.abc import Sequence

import numpy as np

from groups.methods.base import Background, Standing
from groups.methods.table import GroupSettings
from groups.peers.counts import Peers

VERSION = "1"


def score(
    standings: Sequence[Standing], peers: Peers, background: Background, settings: GroupSettings
) -> list[np.ndarray]:
    mean_size = peers.occurrences / len(peers)
    scores = []
    for standing in standings:
        own = standing.member.candidates.occurrences
        in_group = own + standing.peer_occurrences
        scores.append(own / standing.member.size * np.log1p(mean_size / in_group))
    return scores

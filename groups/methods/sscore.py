"""sScore: a phrase's mean cosine with the phrases of the whole group."""

from collections.abc import Sequence

import numpy as np

from groups.methods.base import Background, Standing, score_leading, space_of
from groups.methods.table import GroupSettings
from groups.peers.counts import Peers

VERSION = "1"


def score(
    standings: Sequence[Standing], peers: Peers, background: Background, settings: GroupSettings
) -> list[np.ndarray]:
    space = space_of(peers, background, settings.seed)
    return score_leading(standings, lambda keys: space.or_left_out(keys, space.similarities(keys)))

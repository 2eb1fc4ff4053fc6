"""nChildren = M^-alpha, where M is a phrase's number of predicted children in the group."""

from collections.abc import Sequence

import numpy as np

from groups.engine.peers import Peers
from groups.methods.base import Background, Standing, score_leading
from groups.methods.settings import GroupSettings
from groups.methods.spaces import space_of

VERSION = "1"


def score(
    standings: Sequence[Standing], peers: Peers, background: Background, settings: GroupSettings
) -> list[np.ndarray]:
    space = space_of(peers, background, settings.seed)
    return score_leading(
        standings, lambda keys: space.or_left_out(keys, space.specificities(keys, settings.alpha))
    )

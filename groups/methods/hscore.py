"""hScore = sScore · (1/M)^alpha, where M is a phrase's number of predicted children."""

from collections.abc import Sequence

import numpy as np

from groups.hierarchy.model import PhraseSpace
from groups.methods.base import Background, Standing, score_leading, space_of
from groups.methods.table import GroupSettings
from groups.peers.counts import Peers

VERSION = "1"


def score(
    standings: Sequence[Standing], peers: Peers, background: Background, settings: GroupSettings
) -> list[np.ndarray]:
    space = space_of(peers, background, settings.seed)
    return score_leading(standings, lambda keys: hscores(space, keys, settings.alpha))


def hscores(space: PhraseSpace, keys: Sequence[str], alpha: float) -> np.ndarray:
    similarity, factor = space.similarities(keys), space.specificities(keys, alpha)
    # Multiplying would push a negative score down where the factor is meant to lift it.
    return space.or_left_out(
        keys, np.where(similarity < 0, similarity / factor, similarity * factor)
    )

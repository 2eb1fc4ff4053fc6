"""Z-scores of log-odds against the peers, with the collection as prior (Monroe et al. 2008)."""

from collections.abc import Sequence

import numpy as np

from groups.methods.base import Background, Standing
from groups.methods.table import GroupSettings
from groups.peers.counts import Peers

VERSION = "1"
PRIOR_OCCURRENCES = 5000


def score(
    standings: Sequence[Standing], peers: Peers, background: Background, settings: GroupSettings
) -> list[np.ndarray]:
    return [_z_scores(standing, background) for standing in standings]


def _z_scores(standing: Standing, background: Background) -> np.ndarray:
    member = standing.member
    prior = PRIOR_OCCURRENCES * background.statistics.frequencies(member.candidates.hashes)
    own, others = member.candidates.occurrences + prior, standing.peer_occurrences + prior
    difference = _log_odds(own, member.size) - _log_odds(others, standing.peer_size)
    return difference / np.sqrt(1 / own + 1 / others)


def _log_odds(occurrences: np.ndarray, size: int) -> np.ndarray:
    return np.log(occurrences / np.maximum(1, size + PRIOR_OCCURRENCES - occurrences))

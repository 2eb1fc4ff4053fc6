"""The default: phrases that are central to the member and rare among these peers."""

from collections.abc import Sequence

import numpy as np

from groups.methods.base import Background, Standing
from groups.methods.table import GroupSettings
from groups.peers.counts import CollectionStatistics, Peers

VERSION = "1"
# One peer of two says little, so it counts as one of this many.
FEWEST_PEERS_ASSUMED = 8
# Peers of whom no larger a share use a field's name are from other fields.
OTHER_FIELDS_SHARE = 0.125
# A field is in the titles of many of the documents that use it, and mostly not inside the one
# longer phrase. That tells "psychology" from "planning", and from "raspberry".
FIELD_TITLES = 5
TITLE_SHARE = 0.15
TITLES_PER_LONGER = 3
# Beside the longer phrase, its head must be this central: "marketing" is, "learning" is not.
HEAD_CENTRALITY = 0.45
# Any part will do, at far less, if this share of the documents that use it use it on its own.
INDEPENDENT_SHARE = 0.33
INDEPENDENT_CENTRALITY = 0.1
JUST_AHEAD = 1.001


def score(
    standings: Sequence[Standing], peers: Peers, background: Background, settings: GroupSettings
) -> list[np.ndarray]:
    return [scores_of(standing, background.statistics) for standing in standings]


def scores_of(standing: Standing, statistics: CollectionStatistics) -> np.ndarray:
    rarity = 1 - standing.peers_using / max(FEWEST_PEERS_ASSUMED, standing.peer_count)
    scores = standing.is_rare * standing.centrality * rarity
    # Among courses on other things "marketing" says enough, and "digital marketing" gives way.
    longer, fields = _narrowed_fields(standing, statistics)
    np.maximum.at(scores, fields, JUST_AHEAD * scores[longer])
    return np.where(scores > 0, scores, -np.inf)


def _narrowed_fields(standing: Standing, statistics: CollectionStatistics) -> np.ndarray:
    """Two arrays: candidates, and the field in each that would set the member apart as well."""
    candidates, centrality = standing.member.candidates, standing.centrality
    hashes, keys = candidates.hashes, candidates.keys
    titles, documents = statistics.total("in_title", hashes), statistics.documents_using(hashes)
    may_be_field = (
        (2 * candidates.total("in_title") > len(standing.member.summaries))
        & (titles >= np.maximum(FIELD_TITLES, TITLE_SHARE * documents))
        & (standing.peer_share <= OTHER_FIELDS_SHARE)
    )
    longer, shorter = pairs = candidates.nested[:, may_be_field[candidates.nested[1]]]
    alone = statistics.total("whole", hashes[shorter]) / documents[shorter]
    is_head = np.array([keys[whole].endswith(keys[part]) for whole, part in pairs.T], bool)
    least = np.select(
        [alone >= INDEPENDENT_SHARE, is_head], [INDEPENDENT_CENTRALITY, HEAD_CENTRALITY], 1
    )
    is_wider = titles[shorter] >= TITLES_PER_LONGER * titles[longer]
    return pairs[:, is_wider & (centrality[shorter] > least * centrality[longer])]

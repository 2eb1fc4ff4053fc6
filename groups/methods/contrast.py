"""The default: phrases that are central to the member and rare among these peers."""

from collections.abc import Sequence

import numpy as np

from groups.engine.peers import Peers
from groups.methods.base import Background, Standing
from groups.methods.settings import GroupSettings

VERSION = "1"
# Peers of whom no larger a share use a field's name are from other fields.
OTHER_FIELDS_SHARE = 0.125
# A part less central than this, beside the whole, is no field: "learning" in "machine learning".
FIELD_CENTRALITY = 0.35
JUST_AHEAD = 1.001


def score(
    standings: Sequence[Standing], peers: Peers, background: Background, settings: GroupSettings
) -> list[np.ndarray]:
    return [scores_of(standing) for standing in standings]


def scores_of(standing: Standing) -> np.ndarray:
    scores = standing.is_rare * standing.centrality * (1 - standing.peer_share)
    longer, shorter = standing.member.candidates.nested
    # Among courses on other things "marketing" says enough, and "digital marketing" gives way.
    enough = may_be_field(standing)[shorter]
    enough &= standing.centrality[shorter] > FIELD_CENTRALITY * standing.centrality[longer]
    np.maximum.at(scores, shorter[enough], JUST_AHEAD * scores[longer[enough]])
    return np.where(scores > 0, scores, -np.inf)


def may_be_field(standing: Standing) -> np.ndarray:
    """In most of the member's titles, found on its own, and hardly used by these peers."""
    member = standing.member
    in_titles = 2 * member.candidates.total("in_title") > len(member.summaries)
    stands_alone = member.candidates.total("whole") > 0
    return in_titles & stands_alone & (standing.peer_share <= OTHER_FIELDS_SHARE)

"""What every method is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from common.caches import Cache
from groups.hierarchy.model import HierarchyModel, PhraseSpace
from groups.methods.contrast_model import ContrastModel, shipped_model
from groups.peers.counts import CollectionStatistics, Peers
from groups.peers.member import Member

# A phrase that a larger share of the peers use is shared with them, and sets nobody apart.
RARE_SHARE = 0.25
# But someone with a dozen full papers has mentioned most things. Up to this share, peers who use a
# phrase only in passing (about once in two papers), and far less than the member, do not share it.
PASSING_SHARE = 0.5
PASSING_FREQUENCY = 1e-4
PASSING_RATIO = 5
# Each takes under 2 KB.
CENTRALITIES_KEPT = 5000

_spaces = Cache[PhraseSpace](32)


@dataclass(frozen=True, eq=False)
class Background:
    """What is known of the whole collection, whatever the group."""

    statistics: CollectionStatistics
    hierarchy: HierarchyModel | None = None
    contrast: ContrastModel | None = None
    _centralities: Cache[np.ndarray] = field(
        default_factory=lambda: Cache(CENTRALITIES_KEPT), init=False, repr=False
    )

    @property
    def contrast_model(self) -> ContrastModel:
        return self.contrast or shipped_model()

    def centralities(self, members: Sequence[Member]) -> list[np.ndarray]:
        """They do not depend on the peers, and a comparison asks for them a dozen times."""
        kept = self._centralities
        found = {m: known for m in members if (known := kept.latest(m.token)) is not None}
        new = [member for member in members if member not in found]
        scored = self.contrast_model.centralities(new, self.statistics)
        for member, centrality in zip(new, scored, strict=True):
            centrality.flags.writeable = False
            found[member] = kept.keep(member.token, centrality)
        return [found[member] for member in members]


@dataclass(frozen=True, eq=False)
class Standing:
    """A member among its peers. The arrays are parallel to its candidates."""

    member: Member
    centrality: np.ndarray
    peers_using: np.ndarray
    peer_occurrences: np.ndarray
    peer_count: int
    peer_size: int
    """The occurrences of all phrases among the peers."""

    @property
    def peer_share(self) -> np.ndarray:
        return self.peers_using / self.peer_count

    @cached_property
    def is_rare(self) -> np.ndarray:
        own = self.member.candidates.occurrences / max(1, self.member.size)
        theirs = self.peer_occurrences / np.maximum(1, self.peer_size * self.peer_share)
        in_passing = theirs <= np.minimum(PASSING_FREQUENCY, own / PASSING_RATIO)
        # Among two or three peers, one is over the limit, and may be just a co-author.
        is_excused = in_passing | (self.peers_using == 1)
        return self.peer_share <= np.where(is_excused, PASSING_SHARE, RARE_SHARE)


def standings_among(
    peers: Peers, members: Sequence[Member], background: Background
) -> list[Standing]:
    standings = []
    for member, centrality in zip(members, background.centralities(members), strict=True):
        using, occurrences = peers.counts(member.candidates.hashes, without=member).T
        count, size = peers.count_without(member), peers.size_without(member)
        standings.append(Standing(member, centrality, using, occurrences, count, size))
    return standings


def score_leading(
    standings: Sequence[Standing], scores_of: Callable[[list[str]], np.ndarray]
) -> list[np.ndarray]:
    """For the paper's methods, which rank only leading candidates, and give a key one score."""
    keys = sorted({key for standing in standings for key in standing.member.candidates.leading})
    scores = dict(zip(keys, scores_of(keys).tolist(), strict=True))
    found = []
    for standing in standings:
        candidates = standing.member.candidates
        found.append(np.full(len(candidates), -np.inf))
        found[-1][: len(candidates.leading)] = [scores[key] for key in candidates.leading]
    return found


def space_of(peers: Peers, background: Background, seed: int) -> PhraseSpace:
    """Each pool of phrases keeps its latest space, so that moving alpha counts nothing again."""
    model = background.hierarchy
    assert model is not None
    return _spaces.get(
        peers.pool_digest, lambda: PhraseSpace(peers.pool, model, seed), (model, seed)
    )

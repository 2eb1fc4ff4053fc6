"""Phrases of several members at once: what unites them, and where two overlap.

Clusters are found by k-means over TF-IDF, as in the paper, and named by such phrases.
"""

import math
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from common.batches import in_batches
from common.errors import InputError
from groups.methods.base import Background
from groups.peers.counts import PeerIndex, Peers
from groups.peers.member import Id, Member, apart, usual_spelling
from groups.phrases.ranking import LEAST_SHARED_CENTRALITY, MEMBERS_AT_ONCE

# A few hundred members show a group's themes as well as all of them.
MOST_MEMBERS_READ = 500


@dataclass(frozen=True)
class Theme:
    key: str
    phrase: str
    score: float
    members_using: int
    member_count: int


Weigh = Callable[[list[str], np.ndarray], np.ndarray]
"""From keys, and the number of members using each, to a weight for each; 0 leaves a key out."""


def what_unites(
    members: Sequence[Member], background: Background, top: int = 10, peers: Peers | None = None
) -> list[Theme]:
    """`peers` saves counting these same members again."""
    peers = Peers.of(members) if peers is None else peers
    return themes(
        members, peers, background, top, lambda _, using: np.sqrt(np.maximum(0, using - 1))
    )


def overlap(member: Member, other: Member, background: Background, top: int = 5) -> list[str]:
    pair = [member, other]
    found = themes(pair, Peers.of(pair), background, top, lambda _, using: using == 2)
    return [theme.phrase for theme in found]


def themes(
    members: Sequence[Member], peers: Peers, background: Background, top: int, weigh: Weigh
) -> list[Theme]:
    sample = members[:: 1 + len(members) // (MOST_MEMBERS_READ + 1)]
    totals: Counter[str] = Counter()
    holders = defaultdict(list)
    acronyms: dict[str, str] = {}
    for batch in in_batches(sample, MEMBERS_AT_ONCE):
        for member, centrality in zip(batch, background.centralities(batch), strict=True):
            candidates = member.candidates
            acronyms |= candidates.acronyms
            for row in np.flatnonzero(centrality >= LEAST_SHARED_CENTRALITY).tolist():
                totals[candidates.keys[row]] += centrality[row]
                holders[candidates.keys[row]].append(candidates.phrase(row))
    keys = list(totals)
    using, count = peers.using(keys)
    scores = np.array(list(totals.values())) * weigh(keys, using) / max(1, len(sample))
    order = (row for row in np.argsort(-scores, kind="stable") if scores[row] > 0)
    return [
        Theme(
            keys[row],
            usual_spelling(holders[keys[row]]),
            float(scores[row]),
            int(using[row]),
            count,
        )
        for row in islice(apart(order, keys, acronyms), top or None)
    ]


# The paper made 30 clusters of its 1,132 courses.
MOST_CLUSTERS_BY_DEFAULT = 30
MOST_CLUSTERS = 200
PHRASES_IN_A_NAME = 3
# k-means on raw sparse vectors tends to one huge cluster and many tiny ones.
REDUCED_DIMENSIONS = 100


class Cluster(NamedTuple):
    name: str
    members: list[Id]


def cluster(
    members: Sequence[Member], background: Background, count: int | None = None, seed: int = 0
) -> list[Cluster]:
    """Members with no text are left out. There are fewer clusters if members are identical."""
    members = [member for member in members if member.has_text]
    most = min(MOST_CLUSTERS, len(members) // 2)
    if most < 2:
        raise InputError("clustering needs at least four members with text")
    if count is None:
        count = min(most, MOST_CLUSTERS_BY_DEFAULT, max(2, round(math.sqrt(len(members) / 2))))
    if not 2 <= count <= most:
        raise InputError(f"{len(members):,} members can make from 2 to {most} clusters")
    labels = _k_means(PeerIndex.of(members, background.statistics), count, seed)
    parts = [
        [members[row] for row in np.flatnonzero(labels == label)] for label in np.unique(labels)
    ]
    everyone = Peers.of(members)
    clusters: list[Cluster] = []
    for number, part in enumerate(sorted(parts, key=len, reverse=True), 1):
        name = _name_of(part, everyone, background) or "Cluster"
        if name in {"Cluster", *(earlier.name for earlier in clusters)}:
            name = f"{name} {number}"
        clusters.append(Cluster(name, [member.id for member in part]))
    return clusters


def _k_means(index: PeerIndex, count: int, seed: int) -> np.ndarray:
    from scipy.sparse import csr_array
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    terms, columns = np.unique(index.terms, return_inverse=True)
    if not len(terms):
        raise InputError("these members have no words in common to be clustered by")
    matrix = csr_array((index.weights, (index.owners, columns)), (len(index.ids), len(terms)))
    directions, strengths, _ = randomized_svd(
        matrix, min(REDUCED_DIMENSIONS, *matrix.shape), random_state=seed
    )
    # Rounding keeps identical members together, which the decomposition's noise would part.
    points = normalize(directions * strengths).round(3)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return KMeans(count, n_init=4, random_state=seed).fit_predict(points)


def _name_of(part: Sequence[Member], everyone: Peers, background: Background) -> str:
    inside = Peers.of(part)

    def excess_share(keys: list[str], using: np.ndarray) -> np.ndarray:
        outside = (everyone.using(keys)[0] - using) / max(1, len(everyone) - len(inside))
        return np.sqrt(np.maximum(0, using / len(inside) - outside))

    found = themes(part, inside, background, PHRASES_IN_A_NAME, excess_share)
    return ", ".join(theme.phrase for theme in found)

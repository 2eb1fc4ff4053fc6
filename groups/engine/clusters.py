"""Groups found by k-means over TF-IDF, as in the paper, and named by their phrases."""

import math
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpus.errors import InputError
from groups.engine.member import Id, Member
from groups.engine.neighbours import PeerIndex
from groups.engine.peers import Peers
from groups.engine.themes import themes
from groups.methods.base import Background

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
    labels = k_means(PeerIndex.of(members, background.statistics), count, seed)
    parts = [
        [members[row] for row in np.flatnonzero(labels == label)] for label in np.unique(labels)
    ]
    everyone = Peers.of(members)
    clusters: list[Cluster] = []
    for number, part in enumerate(sorted(parts, key=len, reverse=True), 1):
        name = name_of(part, everyone, background) or "Cluster"
        if name in {"Cluster", *(earlier.name for earlier in clusters)}:
            name = f"{name} {number}"
        clusters.append(Cluster(name, [member.id for member in part]))
    return clusters


def k_means(index: PeerIndex, count: int, seed: int) -> np.ndarray:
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


def name_of(part: Sequence[Member], everyone: Peers, background: Background) -> str:
    inside = Peers.of(part)

    def excess_share(keys: list[str], using: np.ndarray) -> np.ndarray:
        outside = (everyone.using(keys)[0] - using) / max(1, len(everyone) - len(inside))
        return np.sqrt(np.maximum(0, using / len(inside) - outside))

    found = themes(part, inside, background, PHRASES_IN_A_NAME, excess_share)
    return ", ".join(theme.phrase for theme in found)

"""TopicRank (Bougouin, Boudin and Daille 2013): PageRank over clusters of similar phrases."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from extraction.graph import Graph, pagerank
from extraction.methods.base import Keyphrase, Rank
from extraction.methods.baselines import best, noun_runs, scope_end
from extraction.methods.settings import Settings
from extraction.text.document import ParsedDocument
from extraction.text.tokens import Indexes

VERSION = "1"
MIN_OVERLAP = 0.25
# Clustering and the complete graph are both quadratic. These bounds leave a paper whole.
MOST_CANDIDATES = 2000
REACH = 3000


def prepare(settings: Settings, model: bytes | None) -> Rank:
    return partial(rank, settings=settings)


def rank(document: ParsedDocument, settings: Settings) -> list[Keyphrase]:
    candidates = document.candidates
    counted = noun_runs(document, scope_end(document, settings))
    counts = candidates.count(counted)
    kept = np.sort(np.argsort(-counts, kind="stable")[:MOST_CANDIDATES])
    kept = kept[counts[kept] > 0]
    if not len(kept):
        return []
    topics = cluster([candidates.key(i) for i in kept.tolist()])
    mentions = np.flatnonzero(counted & np.isin(candidates.owners, kept))
    mentions = mentions[np.argsort(candidates.starts[mentions], kind="stable")]
    owners = candidates.owners[mentions]
    mentioned = topics[np.searchsorted(kept, owners)]
    _, earliest = np.unique(mentioned, return_index=True)
    scores = np.full(len(candidates), -np.inf)
    scores[owners[earliest]] = pagerank(topic_graph(mentioned, candidates.starts[mentions]))
    return best(document, candidates, scores, settings)


def cluster(keys: Sequence[str]) -> Indexes:
    """Each phrase's topic, from 0: average linkage down to a quarter of words in common."""
    if len(keys) == 1:
        return np.zeros(1, np.intp)
    numbers: dict[str, int] = {}
    cells = [
        (row, numbers.setdefault(word, len(numbers)))
        for row, key in enumerate(keys)
        for word in dict.fromkeys(key.split())
    ]
    uses = csr_array((np.ones(len(cells)), tuple(np.transpose(cells))))
    shared = (uses @ uses.T).toarray()
    sizes = shared.diagonal()
    distances = 1 - shared / (sizes[:, None] + sizes - shared)
    tree = linkage(squareform(distances, checks=False), method="average")
    return fcluster(tree, 1 - MIN_OVERLAP, criterion="distance").astype(np.intp) - 1


def topic_graph(topics: Indexes, positions: Indexes) -> Graph:
    """Each pair of mentions, at most `REACH` mentions apart, links its topics by 1 / distance."""
    size = int(topics.max()) + 1
    cells = np.zeros(size * size)
    for apart in range(1, min(len(topics), REACH + 1)):
        distances = np.maximum(positions[apart:] - positions[:-apart], 1)
        np.add.at(cells, topics[:-apart] * size + topics[apart:], 1 / distances)
    weights = cells.reshape(size, size)
    first, second = np.triu_indices(size, 1)
    return Graph(size, first, second, weights[first, second] + weights[second, first])

"""Graphs of words, and the weighted, personalised PageRank that every graph method uses."""

from dataclasses import dataclass

import numpy as np

DAMPING = 0.85
TOLERANCE = 1e-6
MAX_ITERATIONS = 100


@dataclass(frozen=True, slots=True)
class Graph:
    """Nodes 0 to `size` - 1. Edge i joins `first[i]` and `second[i]`, in both directions."""

    size: int
    first: np.ndarray
    second: np.ndarray
    weights: np.ndarray


def pagerank(graph: Graph, bias: np.ndarray | None = None) -> np.ndarray:
    """Scores that sum to 1. A walk restarts at a node in proportion to its `bias`, or evenly."""
    restart = np.ones(graph.size) if bias is None else bias
    restart = restart / (restart.sum() or 1)
    linked = graph.weights > 0
    sources = np.concatenate((graph.first[linked], graph.second[linked]))
    targets = np.concatenate((graph.second[linked], graph.first[linked]))
    weights = np.tile(graph.weights[linked], 2)
    shares = DAMPING * weights / np.bincount(sources, weights, graph.size)[sources]
    scores = restart
    for _ in range(MAX_ITERATIONS):
        passed_on = np.bincount(targets, shares * scores[sources], graph.size)
        # What was not passed on restarts, including all that a node without edges held.
        previous, scores = scores, passed_on + (1 - passed_on.sum()) * restart
        if np.abs(scores - previous).sum() < TOLERANCE:
            break
    return scores


def window_graph(nodes: np.ndarray, size: int, window: int) -> Graph:
    """Join words that share a window of `window` tokens, weighted by how often they do.

    `nodes` has each token's node, or -1 for a token that takes up room but joins nothing.
    """
    nodes = nodes.astype(np.int64)
    pairs = [np.empty(0, dtype=np.int64)]
    for distance in range(1, window):
        low = np.minimum(nodes[:-distance], nodes[distance:])
        high = np.maximum(nodes[:-distance], nodes[distance:])
        pairs.append((low * size + high)[(low >= 0) & (low != high)])
    edges, counts = np.unique(np.concatenate(pairs), return_counts=True)
    first, second = np.divmod(edges, max(size, 1))
    return Graph(size, first, second, counts.astype(np.float64))

"""The graph of words that occur near each other."""

import numpy as np

from extraction.graph.pagerank import Graph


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

"""WordAttractionRank (Wang, Liu and McDonald 2014): PageRank over words that attract each other."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from extraction.graph import Graph, pagerank
from extraction.methods import vector_sources
from extraction.methods.base import Keyphrase, Rank
from extraction.methods.baselines import WordGraph, best, scope_end
from extraction.methods.settings import Settings
from extraction.text.document import ParsedDocument
from extraction.vectors.word_vectors import WordVectors

VERSION = "1"
WINDOW = 10
EDGES_AT_ONCE = 10_000
fit = vector_sources.fit


def prepare(settings: Settings, model: bytes | None) -> Rank:
    vectors_of = vector_sources.vector_source(settings, model)
    return lambda document: rank(document, vectors_of(document), settings)


def rank(document: ParsedDocument, vectors: WordVectors, settings: Settings) -> list[Keyphrase]:
    words = WordGraph.of(document, scope_end(document, settings), WINDOW)
    _, firsts, counts = np.unique(words.nodes, return_index=True, return_counts=True)
    points = vectors.lookup([document.tokens.words[place] for place in words.places[firsts]])
    graph = replace(words.graph, weights=attraction(words.graph, counts, points))
    return best(document, document.candidates, words.phrase_scores(pagerank(graph)), settings)


def attraction(graph: Graph, counts: NDArray, points: NDArray) -> NDArray:
    """Gravity between two words, with their counts as masses, times their Dice coefficient."""
    first, second = counts[graph.first], counts[graph.second]
    dice = 2 * graph.weights / (first + second)
    return first * second / squared_distances(graph, points) * dice


def squared_distances(graph: Graph, points: NDArray) -> NDArray:
    """Where a vector is missing, or two are the same, the mean over the other edges stands in."""
    squares = np.zeros(len(graph.first))
    for start in range(0, len(squares), EDGES_AT_ONCE):
        part = slice(start, start + EDGES_AT_ONCE)
        squares[part] = np.square(points[graph.first[part]] - points[graph.second[part]]).sum(
            axis=1
        )
    known = np.count_nonzero(points, axis=1) > 0
    measured = known[graph.first] & known[graph.second] & (squares > 0)
    return np.where(measured, squares, squares[measured].mean() if measured.any() else 1)

"""What SingleRank, PositionRank and WordAttractionRank share: a graph of nouns and adjectives."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from extraction.engine.document import Document
from extraction.graph.pagerank import Graph
from extraction.graph.window import window_graph
from extraction.methods.scope import noun_runs
from extraction.methods.scoring import summed
from extraction.text.tokens import Indexes


@dataclass(frozen=True)
class WordGraph:
    document: Document
    end: int
    places: Indexes
    """The content tokens before `end`."""
    nodes: Indexes
    """The node of each of those: one for each word key."""
    graph: Graph

    @classmethod
    def of(cls, document: Document, end: int, window: int) -> Self:
        tokens = document.tokens
        places = np.flatnonzero(document.is_content[:end])
        numbers: dict[str, int] = {}
        keys = (tokens.word_keys[place] for place in places.tolist())
        nodes = np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)
        sequence = np.full(end, -1)
        sequence[places] = nodes
        return cls(document, end, places, nodes, window_graph(sequence, len(numbers), window))

    def phrase_scores(self, node_scores: NDArray) -> NDArray:
        """A candidate that stands as a whole noun phrase scores the sum of its words."""
        token_scores = np.zeros(len(self.document.tokens))
        token_scores[self.places] = node_scores[self.nodes]
        return summed(self.document.candidates, token_scores, noun_runs(self.document, self.end))

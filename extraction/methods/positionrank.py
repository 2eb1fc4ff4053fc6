"""PositionRank (Florescu and Caragea 2017): a PageRank that restarts at early, frequent words."""

from functools import partial

import numpy as np

from extraction.engine.document import Document
from extraction.graph.pagerank import pagerank
from extraction.methods.base import Rank
from extraction.methods.results import Keyphrase
from extraction.methods.scope import scope_end
from extraction.methods.scoring import best
from extraction.methods.settings import Settings
from extraction.methods.word_graph import WordGraph

VERSION = "1"
WINDOW = 10
LONGEST_PHRASE = 3


def prepare(settings: Settings, model: bytes | None) -> Rank:
    return partial(rank, settings=settings)


def rank(document: Document, settings: Settings) -> list[Keyphrase]:
    words = WordGraph.of(document, scope_end(document, settings), WINDOW)
    bias = np.bincount(words.nodes, 1 / (words.places + 1))
    scores = words.phrase_scores(pagerank(words.graph, bias))
    scores[document.candidates.lengths > LONGEST_PHRASE] = -np.inf
    return best(document, document.candidates, scores, settings)

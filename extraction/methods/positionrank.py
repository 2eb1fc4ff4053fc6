"""PositionRank (Florescu and Caragea 2017): a PageRank that restarts at early, frequent words."""

from functools import partial

import numpy as np

from extraction.graph import pagerank
from extraction.methods.base import Keyphrase, Rank
from extraction.methods.baselines import WordGraph, best, scope_end
from extraction.methods.settings import Settings
from extraction.text.document import ParsedDocument

VERSION = "1"
WINDOW = 10
LONGEST_PHRASE = 3


def prepare(settings: Settings, model: bytes | None) -> Rank:
    return partial(rank, settings=settings)


def rank(document: ParsedDocument, settings: Settings) -> list[Keyphrase]:
    words = WordGraph.of(document, scope_end(document, settings), WINDOW)
    bias = np.bincount(words.nodes, 1 / (words.places + 1))
    scores = words.phrase_scores(pagerank(words.graph, bias))
    scores[document.candidates.lengths > LONGEST_PHRASE] = -np.inf
    return best(document, document.candidates, scores, settings)

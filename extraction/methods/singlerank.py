"""SingleRank (Wan and Xiao 2008): PageRank over words, joined by how often they are near."""

from functools import partial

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


def prepare(settings: Settings, model: bytes | None) -> Rank:
    return partial(rank, settings=settings)


def rank(document: Document, settings: Settings) -> list[Keyphrase]:
    words = WordGraph.of(document, scope_end(document, settings), WINDOW)
    scores = words.phrase_scores(pagerank(words.graph))
    return best(document, document.candidates, scores, settings)

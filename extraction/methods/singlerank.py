"""SingleRank (Wan and Xiao 2008): PageRank over words, joined by how often they are near."""

from functools import partial

from extraction.graph import pagerank
from extraction.methods.base import Keyphrase, Rank
from extraction.methods.baselines import WordGraph, best, scope_end
from extraction.methods.settings import Settings
from extraction.text.document import ParsedDocument

VERSION = "1"
WINDOW = 10


def prepare(settings: Settings, model: bytes | None) -> Rank:
    return partial(rank, settings=settings)


def rank(document: ParsedDocument, settings: Settings) -> list[Keyphrase]:
    words = WordGraph.of(document, scope_end(document, settings), WINDOW)
    scores = words.phrase_scores(pagerank(words.graph))
    return best(document, document.candidates, scores, settings)

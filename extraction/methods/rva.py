"""The Reference Vector Algorithm (Papagiannopoulou and Tsoumakas 2018)."""

from itertools import compress

from extraction.engine.document import Document
from extraction.methods import vector_sources
from extraction.methods.base import Rank
from extraction.methods.ngrams import is_unigram, ngrams
from extraction.methods.results import Keyphrase
from extraction.methods.scope import summary_end
from extraction.methods.scoring import best, summed
from extraction.methods.settings import Settings
from extraction.vectors.word_vectors import WordVectors, unit

VERSION = "1"
fit = vector_sources.fit


def prepare(settings: Settings, model: bytes | None) -> Rank:
    vectors_of = vector_sources.vector_source(settings, model)
    return lambda document: rank(document, vectors_of(document), settings)


def rank(document: Document, vectors: WordVectors, settings: Settings) -> list[Keyphrase]:
    tokens = document.tokens
    ends = {"A": summary_end(document), "F": len(tokens)}
    reference_end, candidates_end = (ends[part] for part in settings.variant.split("-"))
    unigrams = is_unigram(tokens)
    reference = vectors.mean(compress(tokens.words, unigrams[:reference_end]))
    if not reference.any():
        return []
    # Not `@`: BLAS would wake its threads, which then spin for longer than the product takes.
    cosines = (unit(vectors.lookup(tokens.folded)) * unit(reference)).sum(axis=1)
    candidates = ngrams(document, unigrams, candidates_end)
    scores = summed(candidates, cosines[tokens.ids], candidates.stops <= candidates_end)
    return best(document, candidates, scores, settings)

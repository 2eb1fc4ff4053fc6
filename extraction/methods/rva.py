"""The Reference Vector Algorithm (Papagiannopoulou and Tsoumakas 2018)."""

from itertools import compress

import numpy as np

from extraction.arrays import range_sums
from extraction.methods import vector_sources
from extraction.methods.base import Keyphrase, Rank
from extraction.methods.baselines import best, summary_end, summed
from extraction.methods.settings import Settings
from extraction.text.candidates import Candidates, Roles, find_candidates
from extraction.text.document import ParsedDocument
from extraction.text.tokens import Flags, Indexes, Tokens
from extraction.vectors.word_vectors import WordVectors, unit

VERSION = "1"
fit = vector_sources.fit

WORD_LENGTHS = range(3, 36)
BARRED_CHARACTERS = frozenset("!@#$*=+.,?><&(){}[]|")
LONGEST_PHRASE = 3


def prepare(settings: Settings, model: bytes | None) -> Rank:
    vectors_of = vector_sources.vector_source(settings, model)
    return lambda document: rank(document, vectors_of(document), settings)


def rank(document: ParsedDocument, vectors: WordVectors, settings: Settings) -> list[Keyphrase]:
    tokens = document.tokens
    ends = {"A": summary_end(document), "F": len(tokens)}
    reference_end, candidates_end = (ends[part] for part in settings.variant.split("-"))
    unigrams = _is_unigram(tokens)
    reference = vectors.mean(compress(tokens.words, unigrams[:reference_end]))
    if not reference.any():
        return []
    # Not `@`: BLAS would wake its threads, which then spin for longer than the product takes.
    cosines = (unit(vectors.lookup(tokens.folded)) * unit(reference)).sum(axis=1)
    candidates = _ngrams(document, unigrams, candidates_end)
    scores = summed(candidates, cosines[tokens.ids], candidates.stops <= candidates_end)
    return best(document, candidates, scores, settings)


def _is_unigram(tokens: Tokens) -> Flags:
    allowed = {
        w for w in tokens.folded if len(w) in WORD_LENGTHS and BARRED_CHARACTERS.isdisjoint(w)
    }
    return tokens.among(allowed) & tokens.is_word & ~tokens.is_stop


def _ngrams(document: ParsedDocument, unigrams: Flags, end: int) -> Candidates:
    """Those that occur before token `end`, each with its occurrences in the whole text."""
    tokens = document.tokens
    shortest = tokens.among({w for w in tokens.folded if len(w) == WORD_LENGTHS.start})

    def is_barred(firsts: Indexes, stops: Indexes) -> Flags:
        lengths = stops - firsts
        all_short = (lengths > 1) & (range_sums(shortest, firsts, stops) == lengths)
        return (lengths > LONGEST_PHRASE) | all_short | document.is_stopped(firsts, stops)

    roles = Roles(
        usable=unigrams,
        connector=np.zeros_like(unigrams),
        first=unigrams,
        modifier=unigrams,
        last=unigrams,
        likely_modifier=unigrams,
        likely_noun=unigrams,
    )
    return find_candidates(tokens, roles, end, is_barred)

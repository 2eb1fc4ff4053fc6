"""The RVA paper's candidates: any one to three content words in a row, whatever their class."""

import numpy as np

from extraction.arrays import range_sums
from extraction.engine.candidates import Candidates, find_candidates
from extraction.engine.document import Document
from extraction.engine.roles import Roles
from extraction.text.tokens import Flags, Indexes, Tokens

WORD_LENGTHS = range(3, 36)
BARRED_CHARACTERS = frozenset("!@#$*=+.,?><&(){}[]|")
LONGEST_PHRASE = 3


def is_unigram(tokens: Tokens) -> Flags:
    allowed = {
        w for w in tokens.folded if len(w) in WORD_LENGTHS and BARRED_CHARACTERS.isdisjoint(w)
    }
    return tokens.among(allowed) & tokens.is_word & ~tokens.is_stop


def ngrams(document: Document, unigrams: Flags, end: int) -> Candidates:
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

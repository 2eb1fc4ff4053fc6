"""The part of a document that RVA and its baselines read, and how many phrases they return."""

import numpy as np

from extraction.arrays import range_sums
from extraction.engine.document import Document
from extraction.methods.settings import Settings
from extraction.text.tokens import Flags, Indexes

# A stub such as "Abstract" or "N/A" is not a summary.
SHORTEST_ABSTRACT = 5
LONGEST_ABSTRACT = 300
OPENING_WORDS = 100


def summary_end(document: Document) -> int:
    """The token after the title and abstract; without an abstract, after the opening sentences."""
    start, tokens = document.abstract_end, document.tokens
    if start - document.title_end >= SHORTEST_ABSTRACT:
        return start
    if len(tokens) - start <= LONGEST_ABSTRACT:
        return len(tokens)
    sentences = tokens.sentences[start : start + LONGEST_ABSTRACT]
    return start + int(np.searchsorted(sentences, sentences[OPENING_WORDS - 1], side="right"))


def scope_end(document: Document, settings: Settings) -> int:
    return summary_end(document) if settings.scope == "abstract" else len(document.tokens)


def counts_in_scope(document: Document, settings: Settings) -> Indexes:
    candidates = document.candidates
    return candidates.count(candidates.stops <= scope_end(document, settings))


def noun_runs(document: Document, end: int) -> Flags:
    """The occurrences that graph methods rank: whole runs of nouns and adjectives before `end`."""
    candidates = document.candidates
    connectors = range_sums(document.roles.connector, candidates.starts, candidates.stops)
    return candidates.whole & (connectors == 0) & (candidates.stops <= end)


def auto_count(document: Document) -> int:
    """The RVA paper's rule: a third of the distinct words of the title and abstract."""
    return max(1, len(set(document.tokens.words[: summary_end(document)])) // 3)

"""The part of a document that RVA and its baselines read, and how many phrases they return."""

import numpy as np

from extraction.engine.document import Document
from extraction.methods.settings import Settings
from extraction.text.tokens import Indexes

OPENING_WORDS = 150
# A stub such as "Abstract" or "N/A" is not a summary.
SHORTEST_ABSTRACT = 5


def summary_end(document: Document) -> int:
    """The token after the title and abstract; without an abstract, after the opening sentences."""
    if document.abstract_end - document.title_end >= SHORTEST_ABSTRACT:
        return document.abstract_end
    start = document.abstract_end
    sentences = document.tokens.sentences[start : start + 2 * OPENING_WORDS]
    if len(sentences) <= OPENING_WORDS:
        return start + len(sentences)
    return start + int(np.searchsorted(sentences, sentences[OPENING_WORDS - 1], side="right"))


def scope_end(document: Document, settings: Settings) -> int:
    return summary_end(document) if settings.scope == "abstract" else len(document.tokens)


def counts_in_scope(document: Document, settings: Settings) -> Indexes:
    candidates = document.candidates
    return candidates.count(candidates.stops <= scope_end(document, settings))


def auto_count(document: Document) -> int:
    """The RVA paper's rule: a third of the distinct words of the title and abstract."""
    return max(1, len(set(document.tokens.words[: summary_end(document)])) // 3)

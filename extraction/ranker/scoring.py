"""A score for every candidate of a document."""

from dataclasses import dataclass
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import range_sums
from extraction.engine.document import Document
from extraction.ranker.features import as_matrix, describe
from extraction.ranker.features.layout import Layout
from extraction.ranker.files import NETWORK_FILE, STATISTICS_FILE
from extraction.ranker.network import Matrix, Network
from extraction.ranker.statistics import Statistics
from extraction.text.vocabulary import Shape

# The network learned that nouns and adjectives in a row are most likely a term. Without a tagger,
# or counts from other texts, that is far less sure, so each such word takes this off the log-odds.
UNPROVEN_WORD = 1.5


def chances_of(logits: NDArray) -> NDArray:
    return np.exp(-np.logaddexp(np.float32(0), -logits))


@dataclass(frozen=True)
class Scored:
    """In the order of `Document.candidates`."""

    features: Matrix
    logits: Matrix

    @property
    def scores(self) -> Matrix:
        """The chance that an indexer would choose the phrase."""
        return chances_of(self.logits)


@dataclass(frozen=True)
class Model:
    statistics: Statistics
    network: Network

    def score(self, document: Document) -> Scored:
        usual = self.network.mean
        if not len(document.candidates):
            return Scored(np.empty((0, len(usual)), np.float32), np.empty(0, np.float32))
        columns = describe(Layout(document), self.statistics)
        # Outside English, the features that only English has take their usual values.
        features = as_matrix([*columns.values(), *usual[len(columns) :]], len(document.candidates))
        logits = self.network.logits(features)
        if document.language != "en":
            logits -= UNPROVEN_WORD * _unproven_words(document)
        return Scored(features, logits)


def _unproven_words(document: Document) -> Matrix:
    """The words after the first, of a phrase that is not repeated, in the title, or a name."""
    candidates, tokens = document.candidates, document.tokens
    firsts, stops = candidates.firsts, candidates.firsts + candidates.lengths
    common = range_sums((tokens.shapes == Shape.LOWER) & ~tokens.is_stop, firsts, stops)
    words = range_sums(~tokens.is_stop, firsts, stops)
    unproven = (candidates.counts == 1) & (firsts >= document.title_end) & (common > 0)
    return (unproven * (words - 1)).astype(np.float32)


@cache
def shipped_model() -> Model:
    return Model(Statistics.load(STATISTICS_FILE), Network.load(NETWORK_FILE))


_scored: WeakKeyDictionary[Document, Scored] = WeakKeyDictionary()


def score(document: Document) -> Scored:
    """Remembered while the document lives, so that its list and its analysis share the work."""
    if document not in _scored:
        _scored[document] = shipped_model().score(document)
    return _scored[document]

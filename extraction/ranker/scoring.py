"""A score for every candidate of a document."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from extraction.engine.document import Document
from extraction.ranker.features import as_matrix, describe
from extraction.ranker.features.layout import Layout
from extraction.ranker.files import NETWORK_FILE, STATISTICS_FILE
from extraction.ranker.network import Matrix, Network
from extraction.ranker.statistics import Statistics


@dataclass(frozen=True)
class Scored:
    """In the order of `Document.candidates`."""

    features: Matrix
    logits: Matrix

    @property
    def scores(self) -> Matrix:
        """The chance that an indexer would choose the phrase."""
        return np.exp(-np.logaddexp(np.float32(0), -self.logits))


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
        return Scored(features, self.network.logits(features))


@cache
def shipped_model() -> Model:
    return Model(Statistics.load(STATISTICS_FILE), Network.load(NETWORK_FILE))


def score(document: Document) -> Scored:
    return shipped_model().score(document)

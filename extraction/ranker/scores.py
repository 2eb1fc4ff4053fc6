"""A score for every candidate of a document, from small feed-forward networks run with numpy."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import range_sums
from extraction.ranker.features import as_matrix, describe
from extraction.ranker.features.layout import Layout
from extraction.ranker.knowledge import Statistics
from extraction.ranker.shipped import NETWORK_FILE, STATISTICS_FILE
from extraction.text.document import ParsedDocument
from extraction.text.tokens import Shape

Matrix = NDArray[np.float32]
# Weights (inputs by outputs) and biases. All but the last are followed by a ReLU.
Layers = list[tuple[Matrix, Matrix]]
# A text unlike any in training must not push a feature far past what the networks have met.
FURTHEST = 5
FINALISTS = 80

# The network learned that nouns and adjectives in a row are most likely a term. Without a tagger,
# or counts from other texts, that is far less sure, so each such word takes this off the log-odds.
UNPROVEN_WORD = 1.5


@dataclass(frozen=True)
class Network:
    """A tiny screen scores every candidate, and a panel of larger ones scores the best again."""

    mean: Matrix
    scale: Matrix
    screen: Layers
    panel: Layers
    """Each array has a first axis for the members."""

    def standardise(self, features: Matrix) -> Matrix:
        values = features - self.mean
        values /= self.scale
        return np.clip(values, -FURTHEST, FURTHEST, out=values)

    def logits(self, features: Matrix) -> Matrix:
        """`features` has a row for each candidate of one document."""
        values = self.standardise(features)
        logits = _run(self.screen, values)
        finalists = np.argsort(-logits)[:FINALISTS]
        logits[finalists] = _run(self.panel, values[finalists]).mean(axis=0)
        return logits

    def save(self, path: Path) -> None:
        arrays = [array.astype(np.float16) for layer in self.screen + self.panel for array in layer]
        np.savez(path, len(self.screen), self.mean, self.scale, *arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            depth, mean, scale, *rest = (file[name].astype(np.float32) for name in file.files)
        layers = list(zip(rest[::2], rest[1::2], strict=True))
        return cls(mean, scale, layers[: int(depth)], layers[int(depth) :])


def _run(layers: Layers, values: Matrix) -> Matrix:
    for number, (weights, biases) in enumerate(layers):
        values = (np.maximum(values, 0, out=values) if number else values) @ weights
        values += biases
    return values[..., 0]


def chances_of(logits: NDArray) -> NDArray:
    return np.exp(-np.logaddexp(np.float32(0), -logits))


@dataclass(frozen=True)
class Scored:
    """In the order of `ParsedDocument.candidates`."""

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

    def score(self, document: ParsedDocument) -> Scored:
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


def _unproven_words(document: ParsedDocument) -> Matrix:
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


class ScoredDocument(ParsedDocument):
    """One that keeps its scores, for a caller that wants both its list and its analysis."""

    @cached_property
    def scored(self) -> Scored:
        return shipped_model().score(self)


def score(document: ParsedDocument) -> Scored:
    if isinstance(document, ScoredDocument):
        return document.scored
    return shipped_model().score(document)

"""KEA (Witten, Paynter, Frank, Gutwin and Nevill-Manning 1999): naive Bayes, learned from gold."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from common.errors import InputError
from extraction.arrays import pack, unpack
from extraction.methods.base import Gold, Keyphrase, Rank
from extraction.methods.baselines import best, counts_in_scope, scope_end
from extraction.methods.settings import Settings
from extraction.methods.tfidf import DocumentFrequencies
from extraction.text.document import ParsedDocument
from extraction.text.hashes import Hashes, hash_keys
from extraction.text.keys import phrase_key
from extraction.text.tokens import Indexes

VERSION = "1"
FEATURES = ("tfidf", "distance")
LONGEST_PHRASE = 3
# Intervals give many phrases the same probability. TF-IDF, scaled to be smaller, settles those.
TIE_BREAK = 1e-6


@dataclass(frozen=True)
class Phrases:
    """A document's candidates in scope: all that the features need, without the text."""

    numbers: Indexes
    hashes: Hashes
    shares: NDArray
    distances: NDArray

    @classmethod
    def of(cls, document: ParsedDocument, settings: Settings) -> Self:
        candidates, counts = document.candidates, counts_in_scope(document, settings)
        own = np.flatnonzero((counts > 0) & (candidates.lengths <= LONGEST_PHRASE))
        size = max(1, scope_end(document, settings))
        return cls(own, candidates.hashes[own], counts[own] / size, candidates.firsts[own] / size)

    def features(self, frequencies: DocumentFrequencies) -> NDArray:
        return np.array([self.shares * frequencies.idf(self.hashes), self.distances])


def fit(documents: Iterable[ParsedDocument], settings: Settings, gold: Gold | None) -> bytes:
    """Documents without gold count towards document frequencies only."""
    collection, labelled, labels = [], [], []
    for document, answers in zip(documents, gold or (), strict=bool(gold)):
        if document.supported:
            collection.append(phrases := Phrases.of(document, settings))
            if answers:
                wanted, _ = hash_keys([phrase_key(answer, document.language) for answer in answers])
                labelled.append(phrases)
                labels.append(np.isin(phrases.hashes, wanted))
    if not any(found.any() for found in labels):
        raise InputError("KEA needs documents with gold keyphrases that occur in their text.")
    frequencies = DocumentFrequencies.of([phrases.hashes for phrases in collection])
    features = np.hstack([phrases.features(frequencies) for phrases in labelled])
    return pack(**vars(frequencies), **_naive_bayes(features, np.concatenate(labels)))


def _naive_bayes(features: NDArray, labels: NDArray) -> dict[str, NDArray]:
    """The prior odds of being a keyphrase, and the factor for each interval of each feature."""
    model = {"prior": (labels.sum() + 1) / ((~labels).sum() + 1)}
    for name, values in zip(FEATURES, features, strict=True):
        cuts = cut_points(values, labels)
        intervals = np.searchsorted(cuts, values)
        yes, no = (np.bincount(intervals, side) + 1 for side in (labels, ~labels))
        model |= {f"{name}_cuts": cuts, f"{name}_odds": (yes / yes.sum()) / (no / no.sum())}
    return model


def prepare(settings: Settings, model: bytes) -> Rank:
    tables = unpack(model)
    frequencies = DocumentFrequencies(tables["documents"], tables["hashes"], tables["counts"])

    def rank(document: ParsedDocument) -> list[Keyphrase]:
        phrases = Phrases.of(document, settings)
        features, odds = phrases.features(frequencies), tables["prior"]
        for name, values in zip(FEATURES, features, strict=True):
            odds = odds * tables[f"{name}_odds"][np.searchsorted(tables[f"{name}_cuts"], values)]
        scores = np.full(len(document.candidates), -np.inf)
        scores[phrases.numbers] = odds / (1 + odds) + TIE_BREAK * features[0]
        return best(document, document.candidates, _without_parts(document, scores), settings)

    return rank


def _without_parts(document: ParsedDocument, scores: NDArray) -> NDArray:
    """Drop each phrase that is part of one that scores at least as well."""
    keys = document.candidates.keys
    best_around: dict[str, float] = {}
    for number in np.flatnonzero(np.isfinite(scores)).tolist():
        words = keys[number].split()
        for length in range(1, len(words)):
            for start in range(len(words) - length + 1):
                part = " ".join(words[start : start + length])
                best_around[part] = max(scores[number], best_around.get(part, -np.inf))
    return np.where(scores > [best_around.get(key, -np.inf) for key in keys], scores, -np.inf)


def cut_points(values: NDArray, labels: NDArray) -> NDArray:
    distinct, places = np.unique(values, return_inverse=True)
    tallies = np.bincount(2 * places + labels, minlength=2 * len(distinct)).reshape(-1, 2)
    cuts, parts = [], [(0, len(distinct))]
    while parts:
        start, stop = parts.pop()
        if below := _best_split(tallies[start:stop]):
            middle = start + below
            cuts.append(distinct[middle - 1 : middle + 1].mean())
            parts += (start, middle), (middle, stop)
    return np.sort(cuts)


def _best_split(tallies: NDArray) -> int:
    """How many rows go below the most informative cut; 0 if it costs more bits than it saves."""
    if len(tallies) < 2:
        return 0
    whole = tallies.sum(axis=0)
    below = np.cumsum(tallies[:-1], axis=0)
    above = whole - below
    remaining = below.sum(axis=1) * entropy(below) + above.sum(axis=1) * entropy(above)
    cut = int(remaining.argmin())
    parts = np.array([whole, below[cut], above[cut]])
    classes, entropies = np.count_nonzero(parts, axis=1), entropy(parts)
    saved = whole.sum() * entropies[0] - remaining[cut]
    cost = np.log2((whole.sum() - 1) * (3 ** classes[0] - 2)) - (classes * entropies) @ [1, -1, -1]
    return cut + 1 if saved > cost else 0


def entropy(tallies: NDArray) -> NDArray:
    shares = tallies / tallies.sum(axis=1, keepdims=True)
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)

"""How well each paper fits a query, by its words and by its meaning."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from extraction.vectors.word_vectors import unit
from groups.search.query import Query
from groups.search.segment import Encodes, Segment

Scores = NDArray[np.float64]
# Cosines of terms are about a third of those of meanings, so this gives the two a like say.
WORDS_WEIGHT = 2
# What is shown as a match has no bearing on scores. By meaning, a paper is one from this cosine up.
RELATED = 0.35
# By words it is one if it has this share of the query's weight, or a good part of the best share.
ENOUGH_SHARED = 0.08
PART_OF_BEST = 0.3
# Meaning is used once this share of the papers is encoded, so a small import does not turn it off.
ENOUGH_ENCODED = 0.9


@dataclass(frozen=True)
class Fit:
    """The arrays but for `weights` have an entry for each paper, in the order of the index."""

    query: Query
    public: bool
    weights: Scores
    """Of the query's terms; 0 for those that no paper has."""
    scores: Scores
    is_match: NDArray[np.bool_]
    by_meaning: bool = False


class PaperIndex:
    def __init__(self, segments: Sequence[Segment]) -> None:
        """The papers' ids must rise from each segment to the next."""
        self.segments = segments
        self.ids = np.concatenate([np.empty(0, np.int64), *(each.ids for each in segments)])
        self.starts = np.cumsum([0, *(len(each.ids) for each in segments)])

    def is_encoded_by(self, version: str) -> bool:
        return bool(len(self.ids)) and self._encoded.get(version, 0) >= ENOUGH_ENCODED * len(
            self.ids
        )

    @cached_property
    def _encoded(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for segment in self.segments:
            counts[segment.encoder] += int(segment.is_encoded.sum())
        return counts

    def fit(self, query: Query, encoder: Encodes | None = None, public: bool = False) -> Fit:
        """For the public, nothing is read of any body: not even how common a word is in them."""
        weights = self._weights(query, public)
        cosines, shares = self._words(query, weights, public)
        is_match = shares > min(ENOUGH_SHARED, PART_OF_BEST * shares.max(initial=0))
        return self._with_meaning(Fit(query, public, weights, cosines, is_match), encoder)

    def fit_of_part(self, whole: Fit, part: Query, encoder: Encodes | None) -> Fit:
        """Its words keep the weight that they have in the whole, so that a faint one stays so."""
        known = dict(zip(whole.query.places, whole.weights.tolist(), strict=True))
        weights = np.array([known.get(term, 0.0) for term in part.places])
        cosines, shares = self._words(part, weights, whole.public)
        is_match = shares * weights.sum() > ENOUGH_SHARED * whole.weights.sum()
        return self._with_meaning(Fit(part, whole.public, weights, cosines, is_match), encoder)

    def _with_meaning(self, by_words: Fit, encoder: Encodes | None) -> Fit:
        query, public, weights = by_words.query, by_words.public, by_words.weights
        scores, is_match = WORDS_WEIGHT * by_words.scores, by_words.is_match
        if encoder:
            meanings, is_encoded = self._meanings(encoder.encode(query.passage(weights)), public)
            is_match |= meanings >= RELATED
            # Until it is encoded, a new paper's words stand in for its meaning.
            guesses = meanings[is_encoded].mean() + scores
            scores += np.where(is_encoded, meanings, guesses)
        return Fit(query, public, weights, scores, is_match, encoder is not None)

    def terms_of(self, position: int, fit: Fit) -> set[int]:
        """The places of the query's terms that one paper has."""
        number = int(self.starts.searchsorted(position, "right")) - 1
        row = position - self.starts[number]
        hits = (each.hits(fit.query.terms) for each in self.segments[number].postings(fit.public))
        return {term for each in hits for term in each.terms[each.rows == row].tolist()}

    def _weights(self, query: Query, public: bool) -> Scores:
        papers_with = np.zeros(len(query.terms))
        for segment in self.segments:
            counts = [each.texts_with(query.terms) for each in segment.postings(public)]
            papers_with += np.max(counts, axis=0)
        rarity = np.log((len(self.ids) + 1) / (papers_with + 0.5)) * (papers_with > 0)
        return unit((1 + np.log(query.counts)) * rarity)

    def _words(self, query: Query, weights: Scores, public: bool) -> tuple[Scores, Scores]:
        """Each paper's cosine with the query, and the share of the query's weight that it has."""
        sums = np.zeros((2, len(self.ids)))
        terms, weights = query.terms[weights > 0], weights[weights > 0]
        for start, segment in zip(self.starts, self.segments, strict=False):
            own = sums[:, start : start + len(segment.ids)]
            for postings in segment.postings(public):
                hits = postings.hits(terms)
                asked = weights[hits.terms]
                for total, added in zip(own, (asked * hits.weights, asked), strict=True):
                    np.maximum(total, np.bincount(hits.rows, added, len(total)), out=total)
        return sums[0], sums[1] / (weights.sum() or 1)

    def _meanings(self, vector: NDArray, public: bool) -> tuple[Scores, NDArray[np.bool_]]:
        cosines, is_encoded = np.zeros(len(self.ids)), np.zeros(len(self.ids), bool)
        version = self._encoded.most_common(1)[0][0]
        for start, segment in zip(self.starts, self.segments, strict=False):
            if segment.encoder == version and segment.is_encoded.any():
                own = slice(start, start + len(segment.ids))
                cosines[own], is_encoded[own] = segment.cosines(vector, public), segment.is_encoded
        return cosines, is_encoded

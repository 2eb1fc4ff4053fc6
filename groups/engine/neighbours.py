"""Members as TF-IDF vectors, indexed by term, to find a member's nearest peers at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from extraction.vectors.word_vectors import unit
from groups.engine.member import Id, Member
from groups.engine.packing import pack, unpack
from groups.engine.selection import apart
from groups.engine.statistics import Statistics

TERMS_PER_MEMBER = 160
SHARED_PHRASES = 5
# Words of the prose count too, but less than the phrases that the member is about.
PLAIN_TERM_WEIGHT = 0.1


class Neighbour(NamedTuple):
    id: Id
    similarity: float
    shared: list[str]


def tf_idf(member: Member, statistics: Statistics) -> tuple[np.ndarray, np.ndarray]:
    """The hashes of a member's weightiest words and phrases, and their weights at unit length."""
    hashes, counts = member.uses
    documents = statistics.documents_using(hashes)
    # A term of one document alone cannot make two members alike, unless both wrote it.
    weights = (
        (1 + np.log(counts[:, 1]))
        * np.log((1 + statistics.documents) / documents)
        * (documents > 1)
    )
    relevance = np.full(len(hashes), PLAIN_TERM_WEIGHT)
    relevance[hashes.searchsorted(member.candidates.hashes)] += member.candidates.best_scores
    weights *= np.sqrt(relevance)
    rows = np.argsort(-weights, kind="stable")[: min(TERMS_PER_MEMBER, np.count_nonzero(weights))]
    return hashes[rows], unit(weights[rows]).astype(np.float32)


@dataclass(frozen=True, eq=False)
class PeerIndex:
    ids: list[Id]
    terms: np.ndarray
    """Sorted. `owners` (rows of `ids`) and `weights` are parallel to it."""
    owners: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, members: Iterable[Member], statistics: Statistics) -> "PeerIndex":
        ids, terms, weights = [], [np.empty(0, np.uint64)], [np.empty(0, np.float32)]
        for member in members:
            if member.has_text:
                ids.append(member.id)
                own_terms, own_weights = tf_idf(member, statistics)
                terms.append(own_terms)
                weights.append(own_weights)
        owners = np.repeat(
            np.arange(len(ids), dtype=np.int32), np.fromiter(map(len, terms[1:]), int)
        )
        all_terms = np.concatenate(terms)
        order = np.argsort(all_terms, kind="stable")
        return cls(ids, all_terms[order], owners[order], np.concatenate(weights)[order])

    def nearest(self, member: Member, statistics: Statistics, count: int = 10) -> list[Neighbour]:
        hashes, weights = tf_idf(member, statistics)
        starts = self.terms.searchsorted(hashes)
        lengths = self.terms.searchsorted(hashes, "right") - starts
        postings = np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(
            lengths.sum()
        )
        owners, products = self.owners[postings], self.weights[postings] * weights.repeat(lengths)
        similarities = np.bincount(owners, products, len(self.ids))
        order = np.argsort(-similarities, kind="stable")[: np.count_nonzero(similarities)]
        return [
            Neighbour(
                self.ids[row],
                float(similarities[row]),
                shared_phrases(
                    member, self.terms[postings[owners == row]], products[owners == row]
                ),
            )
            for row in islice((row for row in order if self.ids[row] != member.id), count)
        ]

    def to_bytes(self) -> bytes:
        return pack(self.ids, [self.terms, self.owners, self.weights])

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "PeerIndex":
        ids, arrays = unpack(data)
        return cls(ids, *arrays)


def shared_phrases(member: Member, terms: np.ndarray, products: np.ndarray) -> list[str]:
    """The member's candidates that add most to its likeness with a neighbour."""
    candidates = member.candidates
    _, rows, places = np.intersect1d(candidates.hashes, terms, return_indices=True)
    order = rows[np.argsort(-products[places] * candidates.best_scores[rows], kind="stable")]
    kept = islice(apart(order, candidates.keys, candidates.acronyms), SHARED_PHRASES)
    return [candidates.phrase(row) for row in kept]

"""The index of papers, which says how well each fits a query by its words and by its meaning.

It is made of segments of a few hundred papers, so an edit rebuilds one segment and not the
whole. Their postings are weighted as SMART's "lnc": log counts at length 1.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from common.packing import pack, unpack
from corpus.readers.record import join_text
from extraction.vectors.word_vectors import unit
from groups.search.query import ExpertQuery, Terms, hashed, terms_in

MOST_TERMS = 3000
# Web processes hold the whole index, so a text's row and a term's count share 16 bits.
COUNT_BITS = 7
MOST_COUNTED = 2**COUNT_BITS - 1
MOST_TEXTS = 2 ** (16 - COUNT_BITS)


class Hits(NamedTuple):
    """One entry for each text that has one of the terms asked for."""

    terms: NDArray[np.intp]
    rows: NDArray[np.uint16]
    weights: NDArray[np.float32]


class TermCounts(NamedTuple):
    terms: Terms
    counts: NDArray[np.uint16]
    norm: float

    @classmethod
    def of(cls, text: str) -> Self:
        """A long text first loses the pairs that it uses once."""
        found = Counter(terms_in(text) if text else ())
        kept = list(found)
        if len(kept) > MOST_TERMS:
            kept = sorted(kept, key=lambda term: (" " in term) / 2 - found[term])[:MOST_TERMS]
        counts = np.array([min(found[term], MOST_COUNTED) for term in kept], np.uint16)
        return cls(hashed(kept), counts, float(np.linalg.norm(1 + np.log(counts))))


class Postings(NamedTuple):
    terms: Terms
    entries: NDArray[np.uint16]
    norms: NDArray[np.float32]
    """One for each text."""

    @classmethod
    def of(cls, texts: Iterable[TermCounts]) -> Self:
        terms, counts, norms = zip(*texts, strict=True)
        rows = np.repeat(np.arange(len(terms), dtype=np.uint16), list(map(len, terms)))
        entries = rows << COUNT_BITS | np.concatenate(counts)
        order = np.argsort(flat := np.concatenate(terms), kind="stable")
        return cls(flat[order], entries[order], np.array(norms, np.float32))

    def by_text(self) -> list[TermCounts]:
        """The inverse of `of`."""
        order = np.argsort(rows := self.entries >> COUNT_BITS, kind="stable")
        cuts = rows[order].searchsorted(np.arange(1, len(self.norms)))
        terms, counts = self.terms[order], self.entries[order] & MOST_COUNTED
        return list(map(TermCounts, np.split(terms, cuts), np.split(counts, cuts), self.norms))

    def texts_with(self, wanted: Terms) -> NDArray[np.intp]:
        return self.terms.searchsorted(wanted, "right") - self.terms.searchsorted(wanted)

    def hits(self, wanted: Terms) -> Hits:
        firsts = self.terms.searchsorted(wanted)
        counts = self.terms.searchsorted(wanted, "right") - firsts
        terms = np.repeat(np.arange(len(wanted)), counts)
        places = np.arange(len(terms)) + (firsts - counts.cumsum() + counts)[terms]
        entries = self.entries[places]
        rows = entries >> COUNT_BITS
        return Hits(terms, rows, (1 + np.log(entries & MOST_COUNTED)) / self.norms[rows])


INDEX_VERSION = "2"
SEGMENT_SIZE = MOST_TEXTS
# Enough of a body to fill the encoder.
OPENING = 5000
Vector = NDArray[np.float32]


class IndexedPaper(Protocol):
    title: str
    abstract: str
    body: str


class PaperTerms(NamedTuple):
    summary: TermCounts
    whole: TermCounts

    @classmethod
    def of(cls, paper: IndexedPaper) -> Self:
        whole = paper.body and join_text(paper.title, paper.abstract, paper.body)
        return cls(TermCounts.of(join_text(paper.title, paper.abstract, "")), TermCounts.of(whole))


class Encodes(Protocol):
    def encode(self, text: str) -> Vector: ...


def encode_paper(paper: IndexedPaper, encoder: Encodes) -> bytes:
    """Two vectors of bytes: for the public, and for the team, whom a body may serve as abstract."""
    summary = join_text(paper.title, paper.abstract, "").strip()
    public = private = _quantise(encoder.encode(summary)) * bool(summary)
    if paper.body and not paper.abstract:
        private = _quantise(encoder.encode(join_text(paper.title, "", paper.body[:OPENING])))
    return public.tobytes() + private.tobytes()


def _quantise(vector: Vector) -> NDArray[np.int8]:
    return np.round(vector * 127 / (np.abs(vector).max() or 1)).astype(np.int8)


@dataclass(frozen=True, eq=False)
class Segment:
    encoder: str
    """The version of the encoder that made the vectors."""
    ids: NDArray[np.int64]
    is_encoded: NDArray[np.bool_]
    vectors: NDArray[np.int8]
    """A row for each paper, then one for each of `private_rows`."""
    private_rows: NDArray[np.int64]
    summaries: Postings
    wholes: Postings
    """Only papers with a body are in these, and the public never searches them."""

    @classmethod
    def of(
        cls,
        ids: Sequence[int],
        papers: Sequence[PaperTerms],
        encoded: Sequence[bytes],
        encoder: str,
    ) -> Self:
        """`encoded` has what `encode_paper` made of each paper, or no bytes."""
        size = max(map(len, encoded))
        packed = b"".join(each.ljust(size, b"\0") for each in encoded)
        public, private = (
            np.frombuffer(packed, np.int8).reshape(len(ids), 2, size // 2).swapaxes(0, 1)
        )
        private_rows = np.flatnonzero((public != private).any(axis=1))
        return cls(
            encoder,
            np.array(ids, np.int64),
            np.array(list(map(bool, encoded))),
            np.concatenate((public, private[private_rows])),
            private_rows,
            Postings.of(paper.summary for paper in papers),
            Postings.of(paper.whole for paper in papers),
        )

    def papers(self) -> list[PaperTerms]:
        """From which the next segment can be made without reading the same texts again."""
        return list(map(PaperTerms, self.summaries.by_text(), self.wholes.by_text()))

    def postings(self, public: bool) -> list[Postings]:
        return (
            [self.summaries]
            if public or not len(self.wholes.terms)
            else [self.summaries, self.wholes]
        )

    @cached_property
    def _lengths(self) -> Vector:
        return np.maximum(np.linalg.norm(self.vectors.astype(np.float32), axis=1), 1)

    def cosines(self, vector: Vector, public: bool) -> Vector:
        cosines = self.vectors.astype(np.float32) @ vector / self._lengths
        if not public:
            cosines[self.private_rows] = cosines[len(self.ids) :]
        return cosines[: len(self.ids)]

    def to_bytes(self) -> bytes:
        arrays = self.ids, self.is_encoded, self.vectors, self.private_rows
        return pack(self.encoder, (*arrays, *self.summaries, *self.wholes))

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        encoder, (ids, is_encoded, vectors, private_rows, *rest) = unpack(data)
        summaries, wholes = Postings(*rest[:3]), Postings(*rest[3:])
        return cls(encoder, ids, is_encoded, vectors, private_rows, summaries, wholes)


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
class QueryFit:
    """The arrays but for `weights` have an entry for each paper, in the order of the index."""

    query: ExpertQuery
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

    def fit(
        self, query: ExpertQuery, encoder: Encodes | None = None, public: bool = False
    ) -> QueryFit:
        """For the public, nothing is read of any body: not even how common a word is in them."""
        weights = self._weights(query, public)
        cosines, shares = self._words(query, weights, public)
        is_match = shares > min(ENOUGH_SHARED, PART_OF_BEST * shares.max(initial=0))
        return self._with_meaning(QueryFit(query, public, weights, cosines, is_match), encoder)

    def fit_of_part(self, whole: QueryFit, part: ExpertQuery, encoder: Encodes | None) -> QueryFit:
        """Its words keep the weight that they have in the whole, so that a faint one stays so."""
        known = dict(zip(whole.query.places, whole.weights.tolist(), strict=True))
        weights = np.array([known.get(term, 0.0) for term in part.places])
        cosines, shares = self._words(part, weights, whole.public)
        is_match = shares * weights.sum() > ENOUGH_SHARED * whole.weights.sum()
        return self._with_meaning(QueryFit(part, whole.public, weights, cosines, is_match), encoder)

    def _with_meaning(self, by_words: QueryFit, encoder: Encodes | None) -> QueryFit:
        query, public, weights = by_words.query, by_words.public, by_words.weights
        scores, is_match = WORDS_WEIGHT * by_words.scores, by_words.is_match
        if encoder:
            meanings, is_encoded = self._meanings(encoder.encode(query.passage(weights)), public)
            is_match |= meanings >= RELATED
            # Until it is encoded, a new paper's words stand in for its meaning.
            guesses = meanings[is_encoded].mean() + scores
            scores += np.where(is_encoded, meanings, guesses)
        return QueryFit(query, public, weights, scores, is_match, encoder is not None)

    def terms_of(self, position: int, fit: QueryFit) -> set[int]:
        """The places of the query's terms that one paper has."""
        number = int(self.starts.searchsorted(position, "right")) - 1
        row = position - self.starts[number]
        hits = (each.hits(fit.query.terms) for each in self.segments[number].postings(fit.public))
        return {term for each in hits for term in each.terms[each.rows == row].tolist()}

    def _weights(self, query: ExpertQuery, public: bool) -> Scores:
        papers_with = np.zeros(len(query.terms))
        for segment in self.segments:
            counts = [each.texts_with(query.terms) for each in segment.postings(public)]
            papers_with += np.max(counts, axis=0)
        rarity = np.log((len(self.ids) + 1) / (papers_with + 0.5)) * (papers_with > 0)
        return unit((1 + np.log(query.counts)) * rarity)

    def _words(self, query: ExpertQuery, weights: Scores, public: bool) -> tuple[Scores, Scores]:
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

"""A few hundred papers, ready to search. An edit rebuilds one segment, not the whole index."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from corpus.readers.record import join_text
from groups.engine.packing import pack, unpack
from groups.search.postings import MOST_TEXTS, Postings

INDEX_VERSION = "2"
SEGMENT_SIZE = MOST_TEXTS
# Enough of a body to fill the encoder.
OPENING = 5000
Vector = NDArray[np.float32]


class Paper(Protocol):
    title: str
    abstract: str
    body: str


class Encodes(Protocol):
    def encode(self, text: str) -> Vector: ...


def encode_paper(paper: Paper, encoder: Encodes) -> bytes:
    """Two vectors of bytes: for the public, and for members, whom a body may serve as abstract."""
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
        cls, ids: Sequence[int], papers: Sequence[Paper], encoded: Sequence[bytes], encoder: str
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
            Postings.of(join_text(paper.title, paper.abstract, "") for paper in papers),
            Postings.of(p.body and join_text(p.title, p.abstract, p.body) for p in papers),
        )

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

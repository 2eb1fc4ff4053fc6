"""An inverted index of a few hundred texts, weighted as SMART's "lnc": log counts at length 1."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from groups.search.terms import Terms, hashed, terms_in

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


class Postings(NamedTuple):
    terms: Terms
    entries: NDArray[np.uint16]
    norms: NDArray[np.float32]
    """One for each text."""

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        terms, counts = zip(*map(_counted, texts), strict=True)
        rows = np.repeat(np.arange(len(terms), dtype=np.uint16), list(map(len, terms)))
        entries = rows << COUNT_BITS | np.concatenate(counts)
        norms = np.array([np.linalg.norm(1 + np.log(own)) for own in counts], np.float32)
        order = np.argsort(flat := np.concatenate(terms), kind="stable")
        return cls(flat[order], entries[order], norms)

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


def _counted(text: str) -> tuple[Terms, NDArray[np.uint16]]:
    """A long text first loses the pairs that it uses once."""
    counts = Counter(terms_in(text) if text else ())
    kept = list(counts)
    if len(kept) > MOST_TERMS:
        kept = sorted(kept, key=lambda term: (" " in term) / 2 - counts[term])[:MOST_TERMS]
    return hashed(kept), np.array([min(counts[term], MOST_COUNTED) for term in kept], np.uint16)

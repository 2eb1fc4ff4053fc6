"""An inverted index of a few hundred texts, weighted as SMART's "lnc": log counts at length 1."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from groups.search.terms import Terms, hashed, terms_in

MOST_TERMS = 3000


class Hits(NamedTuple):
    """One entry for each text that has one of the terms asked for."""

    terms: NDArray[np.intp]
    rows: NDArray[np.uint16]
    weights: NDArray[np.float16]


class Postings(NamedTuple):
    terms: Terms
    rows: NDArray[np.uint16]
    weights: NDArray[np.float16]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        terms, weights = zip(*map(_weighted, texts), strict=True)
        rows = np.repeat(np.arange(len(terms), dtype=np.uint16), list(map(len, terms)))
        order = np.argsort(flat := np.concatenate(terms), kind="stable")
        return cls(flat[order], rows[order], np.concatenate(weights).astype(np.float16)[order])

    def texts_with(self, wanted: Terms) -> NDArray[np.intp]:
        return self.terms.searchsorted(wanted, "right") - self.terms.searchsorted(wanted)

    def hits(self, wanted: Terms) -> Hits:
        firsts = self.terms.searchsorted(wanted)
        counts = self.terms.searchsorted(wanted, "right") - firsts
        terms = np.repeat(np.arange(len(wanted)), counts)
        places = np.arange(len(terms)) + (firsts - counts.cumsum() + counts)[terms]
        return Hits(terms, self.rows[places], self.weights[places])


def _weighted(text: str) -> tuple[Terms, NDArray[np.float64]]:
    """A long text first loses the pairs that it uses once."""
    counts = Counter(terms_in(text) if text else ())
    kept = list(counts)
    if len(kept) > MOST_TERMS:
        kept = sorted(kept, key=lambda term: (" " in term) / 2 - counts[term])[:MOST_TERMS]
    weights = 1 + np.log([counts[term] for term in kept])
    return hashed(kept), weights / (np.linalg.norm(weights) or 1)

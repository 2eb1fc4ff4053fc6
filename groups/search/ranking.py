"""From the fit of papers to the fit of people."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from extraction.engine.hashes import look_up
from groups.search.index import Fit, PaperIndex, Scores

Ids = NDArray[np.int64]
# A person's three best papers count, the best most: one paper is a lead, and three are a field.
PAPER_WEIGHTS = np.array([6, 3, 2]) / 11


@dataclass(frozen=True)
class Authors:
    """Each person's papers, as positions in an index."""

    ids: Ids
    counts: NDArray[np.intp]
    positions: NDArray[np.intp]

    @classmethod
    def of(cls, authorships: ArrayLike, index: PaperIndex) -> Self:
        """From pairs of a person's id and a paper's. Papers not yet indexed are left out."""
        people, papers = np.array(authorships, np.int64).reshape(-1, 2).T
        positions = look_up(index.ids, papers)
        people, positions = people[positions >= 0], positions[positions >= 0]
        ids, counts = np.unique(people, return_counts=True)
        return cls(ids, counts, positions[np.argsort(people, kind="stable")])


@dataclass(frozen=True)
class Ranking:
    """Columns with a row for each person, the best first."""

    ids: Ids
    scores: Scores
    papers: NDArray[np.intp]
    """The positions of each one's best papers; -1 where there is no further match."""
    is_match: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: slice | NDArray) -> "Ranking":
        return Ranking(self.ids[rows], self.scores[rows], self.papers[rows], self.is_match[rows])

    def matching(self) -> "Ranking":
        return self[self.is_match]

    def without(self, ids: ArrayLike) -> "Ranking":
        return self[~np.isin(self.ids, ids)]

    def among(self, ids: ArrayLike) -> "Ranking":
        return self[np.isin(self.ids, ids)]

    def merged_with(self, other: "Ranking") -> "Ranking":
        columns = zip(astuple(self), astuple(other), strict=True)
        both = Ranking(*map(np.concatenate, columns))
        return both[np.argsort(-both.scores, kind="stable")]


def rank_people(
    fit: Fit, authors: Authors, stated: Mapping[int, list[str]] | None = None
) -> Ranking:
    """A paper that is missing, or unrelated, counts as an average one: writing more never hurts.

    `stated` has the phrases that people claim as theirs. One that is the whole query is worth
    as much as the best paper that anyone has on it.
    """
    order = np.argsort(fit.scores, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order))
    best = _highest(ranks[authors.positions], authors.counts)
    papers, average = order[best], fit.scores.sum() / max(1, len(order))
    scores = np.where(best >= 0, np.maximum(fit.scores[papers], average), average) @ PAPER_WEIGHTS
    papers = np.where((best >= 0) & fit.is_match[papers], papers, -1)
    claims = _claims(stated or {}, fit, authors)
    scores += claims * PAPER_WEIGHTS[0] * (fit.scores.max(initial=average) - average)
    is_match = (papers >= 0).any(axis=1) | (claims > 0)
    return Ranking(authors.ids, scores, papers, is_match)[np.lexsort((-best[:, 0], -scores))]


def _claims(stated: Mapping[int, list[str]], fit: Fit, authors: Authors) -> Scores:
    claims = np.zeros(len(authors.ids))
    rows = look_up(authors.ids, np.array(list(stated), np.int64))
    for row, phrases in zip(rows.tolist(), stated.values(), strict=True):
        if row >= 0:
            claims[row] = min(1, sum(map(fit.query.share_of, phrases)) ** 0.5)
    return claims


def _highest(ranks: NDArray[np.intp], counts: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each person's stretch of `ranks`, the few highest in order; -1 where they run out."""
    starts, columns = counts.cumsum() - counts, []
    for _ in PAPER_WEIGHTS:
        columns.append(np.maximum.reduceat(ranks, starts))
        ranks[ranks == np.repeat(columns[-1], counts)] = -1
    return np.column_stack(columns)

"""From the fit of papers to the fit of people, and the reasons why each was found.

The reasons are a person's best papers, and the phrases that these share with the query.
`Library` is all that a search needs of records, with no database.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from common.batches import in_batches
from common.errors import InputError
from corpus.identity.mentions import mentions_in
from corpus.identity.register import FileAuthors
from corpus.readers.record import Record
from extraction.text.hashes import look_up
from groups.search.index import (
    SEGMENT_SIZE,
    Encodes,
    PaperIndex,
    PaperTerms,
    QueryFit,
    Scores,
    Segment,
    encode_paper,
)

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
class ExpertRanking:
    """Columns with a row for each person, the best first."""

    ids: Ids
    scores: Scores
    papers: NDArray[np.intp]
    """The positions of each one's best papers; -1 where there is no further match."""
    is_match: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: slice | NDArray) -> "ExpertRanking":
        return ExpertRanking(
            self.ids[rows], self.scores[rows], self.papers[rows], self.is_match[rows]
        )

    def matching(self) -> "ExpertRanking":
        return self[self.is_match]

    def without(self, ids: ArrayLike) -> "ExpertRanking":
        return self[~np.isin(self.ids, ids)]

    def among(self, ids: ArrayLike) -> "ExpertRanking":
        return self[np.isin(self.ids, ids)]

    def merged_with(self, other: "ExpertRanking") -> "ExpertRanking":
        columns = zip(astuple(self), astuple(other), strict=True)
        both = ExpertRanking(*map(np.concatenate, columns))
        return both[np.argsort(-both.scores, kind="stable")]


def rank_people(
    fit: QueryFit, authors: Authors, stated: Mapping[int, list[str]] | None = None
) -> ExpertRanking:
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
    return ExpertRanking(authors.ids, scores, papers, is_match)[np.lexsort((-best[:, 0], -scores))]


def _claims(stated: Mapping[int, list[str]], fit: QueryFit, authors: Authors) -> Scores:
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


MOST_PHRASES = 6
# Beside a telling phrase, a word such as "results" is no reason.
FAINTEST = 0.25


class MatchedPaper(NamedTuple):
    id: int
    phrases: list[str]
    """In the query's spelling, the most telling first. None, if only the meaning is close."""


class Reasons(NamedTuple):
    person: int
    score: float
    phrases: list[str]
    papers: list[MatchedPaper]


def reasons_for(
    ranking: ExpertRanking,
    usual: QueryFit,
    index: PaperIndex,
    own: Mapping[int, QueryFit] | None = None,
) -> Iterator[Reasons]:
    """`own` has the fit for any who were ranked by another."""
    usually_shared: dict[int, list[str]] = {}
    columns = ranking.ids.tolist(), ranking.scores.tolist(), ranking.papers.tolist()
    for person, score, positions in zip(*columns, strict=True):
        fit, shared = (own[person], {}) if own and person in own else (usual, usually_shared)
        papers = []
        for position in (each for each in positions if each >= 0):
            if position not in shared:
                terms = index.terms_of(position, fit)
                found = (p for p, own in fit.query.phrases.items() if terms.issuperset(own))
                shared[position] = _most_telling(found, fit)
            papers.append(MatchedPaper(int(index.ids[position]), shared[position]))
        phrases = _most_telling((phrase for paper in papers for phrase in paper.phrases), fit)
        yield Reasons(person, score, phrases, papers)


def _most_telling(phrases: Iterable[str], fit: QueryFit) -> list[str]:
    """No phrase stands beside one that holds it."""
    terms = {phrase: fit.query.phrases[phrase] for phrase in phrases}
    weights = {phrase: sum(fit.weights[term] for term in own) for phrase, own in terms.items()}
    faintest = FAINTEST * max(weights.values(), default=0)
    chosen: list[str] = []
    for phrase in sorted(weights, key=lambda phrase: -weights[phrase]):
        is_covered = any(set(terms[phrase]) <= set(terms[other]) for other in chosen)
        if weights[phrase] >= faintest and not is_covered:
            chosen.append(phrase)
    return chosen[:MOST_PHRASES]


@dataclass(frozen=True)
class Library:
    index: PaperIndex
    authors: Authors
    people: FileAuthors
    names: list[str]
    papers: list[tuple[str, str]]
    """Each one's id in its file, and its title."""

    @classmethod
    def of(
        cls, records: Iterable[Record], encoder: Encodes | None, progress: Callable[[int], object]
    ) -> Self:
        papers: list[tuple[str, str]] = []
        segments, mentions = [], []
        for batch in in_batches((record for record in records if record.authors), SEGMENT_SIZE):
            ids = range(len(papers), len(papers) + len(batch))
            encoded = [encode_paper(record, encoder) if encoder else b"" for record in batch]
            segments.append(Segment.of(ids, list(map(PaperTerms.of, batch)), encoded, ""))
            for number, record in zip(ids, batch, strict=True):
                mentions += mentions_in(number, record.authors)
                papers.append((record.id, record.title))
            progress(len(papers))
        if not mentions:
            raise InputError("None of the documents names an author.")
        index, people = PaperIndex(segments), FileAuthors(mentions)
        pairs = [(each.id, paper) for each in people.people for paper in each.papers]
        names = list(map(people.label, people.people))
        return cls(index, Authors.of(pairs, index), people, names, papers)

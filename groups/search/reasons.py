"""Why a person was found: their best papers, and the phrases that these share with the query."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from groups.search.index import Fit, PaperIndex
from groups.search.ranking import Ranking

MOST_PHRASES = 6
# Beside a telling phrase, a word such as "results" is no reason.
FAINTEST = 0.25


class Match(NamedTuple):
    id: int
    phrases: list[str]
    """In the query's spelling, the most telling first. None, if only the meaning is close."""


class Reasons(NamedTuple):
    person: int
    score: float
    phrases: list[str]
    papers: list[Match]


def reasons_for(
    ranking: Ranking, usual: Fit, index: PaperIndex, own: Mapping[int, Fit] | None = None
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
                shared[position] = most_telling(found, fit)
            papers.append(Match(int(index.ids[position]), shared[position]))
        phrases = most_telling((phrase for paper in papers for phrase in paper.phrases), fit)
        yield Reasons(person, score, phrases, papers)


def most_telling(phrases: Iterable[str], fit: Fit) -> list[str]:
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

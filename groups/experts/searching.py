"""Expert search on the site. For the public, bodies are neither matched nor quoted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from corpus.models import Person
from groups.experts.conflicts import Conflicts, conflicts_of
from groups.experts.encoders import encoder_version, load_encoder
from groups.experts.loading import load_index
from groups.models import Group
from groups.search.index import Fit, PaperIndex
from groups.search.query import Query
from groups.search.ranking import Ranking, rank_people
from groups.search.reasons import Match, reasons_for
from groups.store.evidence import Quote, Text, texts_of
from groups.store.scope import Scope


class FoundPaper(NamedTuple):
    id: int
    title: str
    year: int | None
    phrases: list[str]
    quote: Quote | None


class Expert(NamedTuple):
    person: Person
    score: float
    phrases: list[str]
    papers: list[FoundPaper]


@dataclass(frozen=True)
class Experts:
    """The people found, best first. Reasons are worked out only for the slice that is taken."""

    scope: Scope
    index: PaperIndex
    fit: Fit
    ranking: Ranking
    conflicts: Conflicts
    left_out: int
    """How many would have been found but for the conflicts."""
    encoder: str
    """The encoder's version, or "" for a search on phrases alone."""

    def __len__(self) -> int:
        return len(self.ranking)

    def __getitem__(self, rows: slice) -> list[Expert]:
        found = list(reasons_for(self.ranking[rows], self.fit, self.index))
        people = self.scope.members().in_bulk([each.person for each in found])
        texts = texts_of(self.scope, {paper.id for each in found for paper in each.papers})
        return [
            Expert(people[each.person], each.score, each.phrases, self._papers(each.papers, texts))
            for each in found
            if each.person in people
        ]

    def _papers(self, matches: Sequence[Match], texts: dict[int, Text]) -> list[FoundPaper]:
        """A paper with neither title nor abstract is labelled by the opening of its body."""
        shown = [
            (match, text)
            for match in matches
            if (text := texts.get(match.id))
            and (text.title or text.abstract or not self.scope.public)
        ]
        return [
            FoundPaper(
                text.pk, text.label, text.year, phrases, None if n else _quote(text, phrases)
            )
            for n, ((_, phrases), text) in enumerate(shown)
        ]


def _quote(text: Text, phrases: list[str]) -> Quote | None:
    """The title is shown anyway, and a body is slow to search."""
    for phrase in phrases:
        if spans := text.in_abstract.spans(phrase):
            return Quote.of(text.abstract, spans[0])
    if phrases and not text.in_title.spans(phrases[0]):
        return next(iter(text.quotes(phrases[0], None)), None)
    return None


def find_experts(scope: Scope, text: str, without: str = "", group: Group | None = None) -> Experts:
    """`without` names people, who are left out with their co-authors."""
    query, conflicts = Query(text), conflicts_of(scope, without)
    index, authors = load_index(scope.collection)
    version = encoder_version()
    version = version if version and index.is_encoded_by(version) else ""
    fit = index.fit(query, load_encoder(version) if version else None, scope.public)
    ranking = rank_people(fit, authors).matching()
    if scope.public:
        opted_out = scope.collection.people.filter(opted_out=True)
        ranking = ranking.without(list(opted_out.values_list("pk", flat=True)))
    if group:
        ranking = ranking.among(list(scope.ids(group)))
    kept = ranking.without(conflicts.ids)
    return Experts(scope, index, fit, kept, conflicts, len(ranking) - len(kept), version)

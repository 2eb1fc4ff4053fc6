"""Expert search on the site. For the public, bodies are neither matched nor quoted."""

from dataclasses import dataclass
from typing import NamedTuple

from corpus.models import Person
from corpus.people.finding import StoredPeople
from corpus.people.names.register import Conflicts
from extraction.text.keys import phrase_key
from groups.experts.encoders import encoder_version, load_encoder
from groups.experts.loading import load_index
from groups.experts.stated import hidden_phrases, stated_phrases
from groups.models import Group
from groups.profiles.corrections import Corrections, corrections_of
from groups.search.index import Fit, PaperIndex
from groups.search.query import Query
from groups.search.ranking import Ranking, rank_people
from groups.search.reasons import Reasons, reasons_for
from groups.store.corrected import reworded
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
    own_fits: dict[int, Fit]
    """For those who hid a phrase that the text uses: the fit with the rest of it."""
    ranking: Ranking
    stated: dict[int, list[str]]
    conflicts: Conflicts
    left_out: int
    """How many would have been found but for the conflicts."""
    encoder: str
    """The encoder's version, or "" for a search on phrases alone."""

    def __len__(self) -> int:
        return len(self.ranking)

    def __getitem__(self, rows: slice) -> list[Expert]:
        found = list(reasons_for(self.ranking[rows], self.fit, self.index, self.own_fits))
        people = self.scope.members().in_bulk([each.person for each in found])
        texts = texts_of(self.scope, {paper.id for each in found for paper in each.papers})
        corrections = corrections_of(people)
        return [
            self._expert(people[each.person], each, texts, corrections.get(each.person))
            for each in found
            if each.person in people
        ]

    def _expert(
        self, person: Person, reasons: Reasons, texts: dict[int, Text], own: Corrections | None
    ) -> Expert:
        def shown(phrases: list[str]) -> list[str]:
            return [phrase for phrase in phrases if not own or own.wording(phrase)]

        papers: list[FoundPaper] = []
        for match in reasons.papers:
            text, phrases = texts.get(match.id), shown(match.phrases)
            # A paper with neither title nor abstract is labelled by the opening of its body.
            if text and (text.title or text.abstract or not self.scope.public):
                quote = None if papers else _quote(text, phrases)
                papers.append(FoundPaper(text.pk, text.label, text.year, phrases, quote))
        stated = self.stated.get(person.pk, [])
        keys = set(map(phrase_key, stated))
        phrases = [p for p in reworded(reasons.phrases, own) if phrase_key(p) not in keys]
        return Expert(person, reasons.score, list(dict.fromkeys(stated + phrases)), papers)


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
    query, (index, authors) = Query(text), load_index(scope.collection)
    conflicts = StoredPeople(scope.collection).conflicts([without], scope.public)
    version = encoder_version()
    version = version if version and index.is_encoded_by(version) else ""
    encoder = load_encoder(version) if version else None
    fit, stated = index.fit(query, encoder, scope.public), stated_phrases(scope, query)
    ranking = rank_people(fit, authors, stated).matching()
    own_fits: dict[int, Fit] = {}
    for phrases, ids in hidden_phrases(scope, fit).items():
        found, ranking = ranking.among(ids).ids, ranking.without(ids)
        if len(found) and (rest := query.without(phrases)):
            own = index.fit_of_part(fit, rest, encoder)
            own_fits |= dict.fromkeys(ids, own)
            ranking = ranking.merged_with(rank_people(own, authors, stated).matching().among(found))
    if scope.public:
        withheld = scope.collection.people.filter(withheld=True)
        ranking = ranking.without(list(withheld.values_list("pk", flat=True)))
    if group:
        ranking = ranking.among(list(scope.ids(group)))
    kept = ranking.without(conflicts.ids)
    left_out = len(ranking) - len(kept)
    return Experts(scope, index, fit, own_fits, kept, stated, conflicts, left_out, version)

"""All that a profile shows, for one person among one set of peers."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from django.db.models import Count, QuerySet

from corpus.charts import Series, line_chart
from corpus.models import Authorship, Person
from groups.engine.neighbours import Neighbour
from groups.engine.results import Ranking
from groups.methods.settings import GroupSettings
from groups.store.evidence import ShownPhrase, with_evidence
from groups.store.peer_sets import PeerSet, nearest_members
from groups.store.ranking import rank
from groups.store.scope import Scope

CHARTED_PHRASES = 5
SIMILAR_PEOPLE = 6
COAUTHORS = 12


@dataclass(frozen=True)
class Profile:
    person: Person
    peers: PeerSet
    ranking: Ranking
    distinctive: list[ShownPhrase]
    shared: list[ShownPhrase]

    @classmethod
    def of(cls, person: Person, peers: PeerSet, settings: GroupSettings) -> "Profile":
        ranking = rank(peers.scope, person.pk, peers, settings)
        shown = with_evidence(peers.scope, [*ranking.keyphrases, *ranking.shared])
        split = len(ranking.keyphrases)
        return cls(person, peers, ranking, shown[:split], shown[split:])

    @cached_property
    def chart(self) -> str:
        """Running totals, since a year's own count is mostly 0 or 1. Empty without two years."""
        papers = self.person.authorships.owned().values_list("document", "document__year")
        year_of = {document: year for document, year in papers if year}
        years = sorted(set(year_of.values()))
        series = []
        for phrase in [phrase for phrase in self.distinctive if phrase.evidence][:CHARTED_PHRASES]:
            uses = Counter(year_of.get(int(each.document)) for each in phrase.evidence)
            totals = accumulate(uses[year] for year in years)
            series.append(Series(phrase.phrase, list(zip(years, totals, strict=True))))
        if len(years) < 2 or not series:
            return ""
        title = f"Phrases of {self.person} over the years"
        return line_chart(title, series, "Year", "Papers so far that use the phrase")

    def csv_rows(self) -> Iterator[list[object]]:
        yield ["person", "among", "list", "phrase", "score", "peers using", "peers", "sentence"]
        for name, phrases in (("distinctive", self.distinctive), ("shared", self.shared)):
            for phrase in phrases:
                counts = [round(phrase.score, 4), phrase.peers_using, phrase.peer_count]
                sentence = next(iter(phrase.sentences), "")
                yield [self.person.name, self.peers.label, name, phrase.phrase, *counts, sentence]


def similar_people(scope: Scope, person: Person) -> list[tuple[Person, Neighbour]]:
    neighbours = nearest_members(scope, person.pk, SIMILAR_PEOPLE)
    people = scope.members().in_bulk([neighbour.id for neighbour in neighbours])
    return [(people[neighbour.id], neighbour) for neighbour in neighbours]


def coauthors(scope: Scope, person: Person) -> QuerySet[Authorship, Any]:
    papers = person.authorships.owned().values("document")
    others = Authorship.objects.owned().filter(document__in=papers).exclude(person=person)
    if scope.public:
        others = others.filter(person__withheld=False)
    counted = others.values("person", "person__name", "person__listed").annotate(papers=Count("pk"))
    return counted.order_by("-papers", "person__sort_name")[:COAUTHORS]

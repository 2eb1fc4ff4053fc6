"""A person's profile among one set of peers, and the directory of people with their phrases."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from django.db.models import Count, Q, QuerySet

from common.batches import in_batches
from common.charts import Series, line_chart
from corpus.models import Authorship, Person
from groups.evidence import ShownPhrase, with_evidence
from groups.members import MEMBERS_A_QUERY, Scope, members_matching
from groups.methods.table import GroupSettings
from groups.models import Group
from groups.peer_sets import PeerSet, nearest_members
from groups.peers.counts import Neighbour
from groups.phrases.ranking import Ranking
from groups.rankings import rank, stored_rankings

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


def people_matching(
    scope: Scope,
    query: str = "",
    group: Group | None = None,
    tag: str = "",
    since: int | None = None,
    until: int | None = None,
) -> QuerySet[Person]:
    """A tag and years select those who have one paper that meets them all."""
    people = members_matching(scope, query, group)
    wanted = {"tag_rows__name": tag, "year__gte": since, "year__lte": until}
    if wanted := {name: value for name, value in wanted.items() if value}:
        documents = scope.collection.documents.filter(**wanted)
        authors = Authorship.objects.owned().filter(document__in=documents).values("person")
        people = people.filter(pk__in=authors)
    return people


def busiest_first(people: QuerySet[Person]) -> QuerySet[Person]:
    papers = Count("authorships", filter=Q(authorships__disowned=False))
    return people.alias(papers=papers).order_by("-papers", "sort_name", "pk")


def paper_counts(people: list[Person]) -> dict[int, int]:
    owned = Authorship.objects.owned().filter(person__in=people)
    return dict(owned.values_list("person").annotate(Count("pk")).order_by())


def with_rankings(
    scope: Scope, people: list[Person], group: Group | None, top: int
) -> list[tuple[Person, Ranking | None]]:
    rankings = stored_rankings(scope, [person.pk for person in people], group, top=top)
    return [(person, rankings.get(person.pk)) for person in people]


def directory_rows(
    scope: Scope, people: list[Person], group: Group | None
) -> Iterator[list[object]]:
    yield ["person", "department", "phrases"]
    for some in in_batches(people, MEMBERS_A_QUERY):
        for person, ranking in with_rankings(scope, some, group, top=10):
            phrases = [phrase.phrase for phrase in ranking.keyphrases] if ranking else []
            yield [person.name, person.department, "; ".join(phrases)]

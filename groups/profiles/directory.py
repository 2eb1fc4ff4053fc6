"""The list of people with their top phrases."""

from collections.abc import Iterator

from django import forms
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from corpus.access import fetch
from corpus.batches import in_batches
from corpus.documents import commonest_tags
from corpus.models import Authorship, Collection, Person, Role
from corpus.views.downloads import rows_download
from corpus.views.pages import paged, query_of, render_page
from groups.engine.results import Ranking
from groups.models import Group, Kind
from groups.store.finding import members_matching
from groups.store.listings import stored_rankings
from groups.store.refresh import pending_job
from groups.store.scope import Scope

SHOWN_PHRASES = 6
PEOPLE_A_QUERY = 200


class Filters(forms.Form):
    tag = forms.CharField(required=False)
    since = forms.IntegerField(required=False, min_value=0, max_value=9999)
    until = forms.IntegerField(required=False, min_value=0, max_value=9999)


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


def papers_of(people: list[Person]) -> dict[int, int]:
    owned = Authorship.objects.owned().filter(person__in=people)
    return dict(owned.values_list("person").annotate(Count("pk")).order_by())


def with_rankings(
    scope: Scope, people: list[Person], group: Group | None, top: int
) -> list[tuple[Person, Ranking | None]]:
    rankings = stored_rankings(scope, [person.pk for person in people], group, top=top)
    return [(person, rankings.get(person.pk)) for person in people]


def csv_rows(scope: Scope, people: list[Person], group: Group | None) -> Iterator[list[object]]:
    yield ["person", "department", "phrases"]
    for some in in_batches(people, PEOPLE_A_QUERY):
        for person, ranking in with_rankings(scope, some, group, top=10):
            phrases = [phrase.phrase for phrase in ranking.keyphrases] if ranking else []
            yield [person.name, person.department, "; ".join(phrases)]


def directory(request: HttpRequest, pk: int) -> HttpResponseBase:
    collection = fetch(request, Collection, pk, Role.PUBLIC)
    scope = Scope.of(request, Kind.PERSON)
    group = scope.group(request.GET["group"]) if request.GET.get("group") else None
    filters = Filters(request.GET)
    valid = filters.is_valid()
    people = people_matching(scope, query_of(request), group, **filters.cleaned_data)
    if request.GET.get("order") == "papers":
        people = busiest_first(people)
    if wanted := request.GET.get("download"):
        return rows_download(f"{collection} people", csv_rows(scope, list(people), group), wanted)
    page = paged(request, people if valid else people.none())
    papers, ranked = papers_of(list(page)), with_rankings(scope, list(page), group, SHOWN_PHRASES)
    context = {
        "page": page,
        "rows": [(person, papers.get(person.pk, 0), ranking) for person, ranking in ranked],
        "group": group,
        "groups": scope.groups(),
        "tags": commonest_tags(collection),
        "job": pending_job(scope),
    }
    return render_page(request, "groups/profiles/directory.html", context)

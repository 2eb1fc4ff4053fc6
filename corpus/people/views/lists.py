from collections import defaultdict

from django.db.models import Max, Q, QuerySet, Window
from django.db.models.functions import RowNumber
from django.http import HttpRequest, HttpResponse

from corpus.access import fetch
from corpus.models import Authorship, Collection, Role, Suggestion
from corpus.people.finding import people_named
from corpus.people.privacy import covered_pairs
from corpus.people.suggestions import open_suggestions
from corpus.people.views.common import latest_papers, render_tab, with_documents
from corpus.search import containing
from corpus.views.pages import paged, query_of

CARDS_A_PAGE = 15
OFFERS_A_CARD = 20


def _searched(request: HttpRequest, collection: Collection) -> QuerySet[Suggestion]:
    suggestions = open_suggestions(collection)
    if not query_of(request):
        return suggestions
    named = people_named(collection.people.all(), query_of(request))
    return suggestions.filter(Q(person__in=named) | Q(other__in=named))


def variants(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    suggestions = _searched(request, collection).exclude(other=None)
    ranked = suggestions.values("person").annotate(best=Max("strength"))
    page = paged(request, ranked.order_by("-best", "person__sort_name", "person"), CARDS_A_PAGE)
    offers: dict[int, list[Suggestion]] = {row["person"]: [] for row in page}
    place = Window(RowNumber(), partition_by="person", order_by=["-strength", "pk"])
    placed = suggestions.filter(person__in=offers).annotate(place=place).order_by("place")
    shown = list(placed.filter(place__lte=OFFERS_A_CARD).select_related("person", "other"))
    papers = latest_papers(p for each in shown for p in (each.person, each.other) if p)
    for each in shown:
        offers[each.person_id].append(each)
    cards = [
        (each[0].person, papers[pk], [(offer, papers[offer.other_id or 0]) for offer in each])
        for pk, each in offers.items()
        if each
    ]
    return render_tab(request, "variants", {"page": page, "cards": cards})


def namesakes(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    suggestions = _searched(request, collection).filter(other=None).select_related("person")
    page = paged(request, suggestions.order_by("-strength", "pk"), CARDS_A_PAGE)
    authorships = Authorship.objects.filter(person__in=[each.person_id for each in page])
    papers = defaultdict(list)
    for authorship in with_documents(authorships).order_by("-document__year", "pk"):
        papers[authorship.person_id].append(authorship)
    cards = [
        (
            each,
            [paper for paper in papers[each.person_id] if paper.document_id not in each.documents],
            [paper for paper in papers[each.person_id] if paper.document_id in each.documents],
        )
        for each in page
    ]
    return render_tab(request, "namesakes", {"page": page, "cards": cards})


def withheld(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    found = people_named(collection.people.filter(withheld=True), query_of(request))
    named = set(found.values_list("pk", flat=True))
    pairs = [pair for pair in covered_pairs(collection) if not named.isdisjoint(pair)]
    page = paged(request, pairs, CARDS_A_PAGE)
    people = collection.people.in_bulk({pk for pair in page for pk in pair})
    papers = latest_papers(people.values())
    rows = [(people[pk], papers[pk], people[other], papers[other]) for pk, other in page]
    return render_tab(request, "withheld", {"page": page, "rows": rows})


def everyone(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    people = people_named(collection.people.current(), query_of(request))
    page = paged(request, people.alphabetical())
    papers = latest_papers(page)
    rows = [(person, papers[person.pk]) for person in page]
    return render_tab(request, "everyone", {"page": page, "rows": rows})


def history(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    changes = collection.person_changes.filter(containing(query_of(request), "summary"))
    return render_tab(
        request, "history", {"page": paged(request, changes.select_related("made_by"))}
    )

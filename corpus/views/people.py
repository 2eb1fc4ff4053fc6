"""The Authors pages, on which a manager says who is who."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.db.models import Count, F, Max, Q, QuerySet, Window
from django.db.models.functions import RowNumber
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from common.errors import InputError
from common.forms import posted
from common.pages import ask_first, paged, query_of, render_page
from common.search import containing
from corpus.access import access_of, fetch, signed_in
from corpus.forms import StaffForm
from corpus.identity.doubts import circles
from corpus.identity.mentions import mentions_in
from corpus.models import Authorship, Collection, Person, PersonChange, Role, Suggestion
from corpus.people import decisions
from corpus.people.decisions import set_staff
from corpus.people.lookup import people_named
from corpus.people.suggestions import open_suggestions
from corpus.people.visibility import covered_pairs
from corpus.pipeline import PEOPLE, at_work
from corpus.readers.record import Author

PAPERS_SHOWN = 2

CARDS_A_PAGE = 15
OFFERS_A_CARD = 20

MOST_FOUND = 10

TABS = ("people_manage", "people_namesakes", "people_withheld", "people_history")


def latest_papers(people: Iterable[Person]) -> dict[int, list[Authorship]]:
    """A few papers of each, for telling people apart. Each knows how many there are in all."""
    papers: dict[int, list[Authorship]] = {person.pk: [] for person in people}
    newest = F("document__year").desc(nulls_last=True), F("pk").desc()
    authorships = (
        Authorship.objects.owned()
        .filter(person__in=papers)
        .annotate(
            place=Window(RowNumber(), partition_by="person", order_by=newest),
            total=Window(Count("pk"), partition_by="person"),
        )
    )
    latest = authorships.filter(place__lte=PAPERS_SHOWN).order_by("place")
    for each in with_documents(latest):
        papers[each.person_id].append(each)
    return papers


def with_documents(authorships: QuerySet[Authorship]) -> QuerySet[Authorship]:
    shown = (f"document__{name}" for name in ("label", "year", "authors"))
    return authorships.select_related("document").only("person", "name", "disowned", *shown)


def render_tab(request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    collection = access_of(request).collection
    last = collection.person_changes.filter(undone=False).first()
    shared = {
        "job": at_work(collection, PEOPLE),
        "just_changed": last if last and str(last.pk) == request.GET.get("changed") else None,
    }
    return render_page(request, f"corpus/people/{name}.html", shared | context)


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


def manage(request: HttpRequest, pk: int) -> HttpResponse:
    person = fetch(request, Person, pk, Role.MANAGER)
    if person.merged_into_id:
        return redirect("person_manage", person.merged_into_id)
    others = person.collection.people.current().exclude(pk=pk).alphabetical()
    typed = query_of(request)
    found = list(people_named(others, typed)[: MOST_FOUND + 1]) if typed else []
    papers = latest_papers(found[:MOST_FOUND])
    context = {
        "person": person,
        "found": [(other, papers[other.pk]) for other in found[:MOST_FOUND]],
        "has_more": len(found) > MOST_FOUND,
        "circles": _circles_of(person),
    }
    return render_tab(request, "person", context)


def _circles_of(person: Person) -> list[list[Authorship]]:
    """A namesake's papers tend to form a circle of their own. Lone papers come last, together."""
    papers = {}
    for each in with_documents(person.authorships.order_by("-document__year", "pk")):
        authors = [Author(**author) for author in each.document.authors]
        papers[mentions_in(each.document_id, [Author(each.name or person.name), *authors])[0]] = (
            each
        )
    found = [[papers[mention] for mention in circle] for circle in circles(list(papers))]
    lone = [circle[0] for circle in found if len(circle) == 1]
    return [circle for circle in found if len(circle) > 1] + ([lone] if lone else [])


def staff_table(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    form = posted(StaffForm, request, asker=request)
    if form.is_valid():
        set_staff(collection, form.cleaned_data["table"])
        messages.success(request, "The directory, peers and search now keep to this table.")
        if not any(row.department for row in form.cleaned_data["table"]):
            messages.info(
                request, "It names no department. For groups, head a column “Department”."
            )
        return redirect("people_staff", pk)
    entries = collection.staff.select_related("person").annotate(
        papers=Count("person__authorships", filter=Q(person__authorships__disowned=False))
    )
    if typed := query_of(request):
        named = people_named(collection.people.all(), typed)
        entries = entries.filter(Q(person__in=named) | containing(typed, "department"))
    context = {
        "form": form,
        "page": paged(request, entries.order_by("person__listed", "person__sort_name", "pk")),
        "counts": collection.staff.aggregate(
            people=Count("person", distinct=True),
            listed=Count("person", distinct=True, filter=Q(person__listed=True)),
            departments=Count("department", distinct=True, filter=~Q(department="")),
        ),
    }
    return render_tab(request, "staff", context)


def remove_staff(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    if request.method != "POST":
        effect = "Every author is listed again, with no department. To undo this you need the file."
        back = reverse("people_staff", args=[pk])
        return ask_first(request, "Remove the staff table?", effect, "Remove", back)
    set_staff(collection, [])
    messages.success(request, "The staff table was removed. Every author is listed again.")
    return redirect("people_staff", pk)


@require_POST
def merge(request: HttpRequest, pk: int) -> HttpResponse:
    person = fetch(request, Person, pk, Role.MANAGER)
    others = person.collection.people.filter(pk__in=_ticked(request, "other"))
    decide = decisions.tell_apart if "dismiss" in request.POST else decisions.merge
    return _back(request, person, decide(person, others, signed_in(request)))


@require_POST
def split(request: HttpRequest, pk: int) -> HttpResponse:
    person = fetch(request, Person, pk, Role.MANAGER)
    if "dismiss" in request.POST:
        person.suggestions.filter(pk__in=_ticked(request, "dismiss")).update(dismissed=True)
        return _back(request, person)
    change = decisions.split(person, _ticked(request, "document"), signed_in(request))
    return _back(request, person, change)


@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    change = fetch(request, PersonChange, pk, Role.MANAGER)
    decisions.undo(change)
    messages.success(request, f"Undone: {change}.")
    return _back(request, change.person)


def _ticked(request: HttpRequest, name: str) -> list[int]:
    ids = [int(v) for v in request.POST.getlist(name) if v.isdecimal() and len(v) < 18]
    if not ids:
        raise InputError("Nothing was ticked.")
    return ids


def _back(request: HttpRequest, person: Person, change: PersonChange | None = None) -> HttpResponse:
    """To the page that the form was on, which offers to undo the change."""
    tab = request.POST.get("tab", "")
    query = {name: request.POST[name] for name in ("q", "page") if request.POST.get(name)}
    query |= {"changed": str(change.pk)} if change else {}
    if tab in TABS:
        return redirect(reverse(tab, args=[person.collection_id], query=query))
    return redirect(reverse("person_manage", args=[person.pk], query=query))

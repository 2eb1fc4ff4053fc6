from collections.abc import Iterable
from typing import Any

from django.db.models import Count, F, QuerySet, Window
from django.db.models.functions import RowNumber
from django.http import HttpRequest, HttpResponse

from corpus.access import access_of
from corpus.models import Authorship, Person
from corpus.people.refresh import PEOPLE_JOB
from corpus.views.pages import render_page

PAPERS_SHOWN = 2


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
        "job": collection.jobs.active().filter(key=PEOPLE_JOB).first(),
        "just_changed": last if last and str(last.pk) == request.GET.get("changed") else None,
    }
    return render_page(request, f"corpus/people/{name}.html", shared | context)

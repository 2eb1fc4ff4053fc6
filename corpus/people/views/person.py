from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from corpus.access import fetch
from corpus.models import Authorship, Person, Role
from corpus.people.finding import people_named
from corpus.people.names.mentions import mentions_in
from corpus.people.names.splits import circles
from corpus.people.views.common import latest_papers, render_tab, with_documents
from corpus.readers.record import Author
from corpus.views.pages import query_of

MOST_FOUND = 10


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

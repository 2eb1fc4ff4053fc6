from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from corpus.access import fetch, signed_in
from corpus.errors import InputError
from corpus.models import Person, PersonChange, Role
from corpus.people import decisions

TABS = ("people_manage", "people_namesakes", "people_withheld", "people_history")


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

"""Pages that span the apps."""

from django.db import Error
from django.db.models import Count, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render

from annotation.claims import awaiting
from common.pages import paged, query_of, render_page
from common.search import containing
from corpus.access import access_of, collections_of, fetch, signed_in
from corpus.jobs.health import broker_answers, writes_are_held_up
from corpus.models import Collection, Document, Role, Seat, User, Worker
from extraction.models import Phrase
from kpsite.archive.accounts import stand_ins_in
from kpsite.demo import examples_in

PHRASES_SHOWN = 18


def home(request: HttpRequest) -> HttpResponse:
    if isinstance(request.user, User):
        collections = collections_of(request.user)
    else:
        collections = Collection.objects.filter(published=True)
        if not collections.exists():
            return redirect("login")
    own = Seat.objects.filter(user=request.user.pk).exclude(person=None)
    documents = Document.objects.filter(collection=OuterRef("pk")).values("collection")
    found = collections.filter(containing(query_of(request), "name")).annotate(
        size=Subquery(documents.annotate(size=Count("pk")).values("size"))
    )
    context = {
        "page": paged(request, found),
        "examples": examples_in(collections),
        "own_profiles": own.select_related("person", "collection").order_by("collection"),
    }
    return render_page(request, "kpsite/home.html", context)


def overview(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.PUBLIC)
    if not access_of(request).view:
        return redirect("directory", pk)
    context = {
        "documents": collection.documents.count(),
        "people": collection.people.listed().count(),
        "phrases": Phrase.objects.filter(collection=collection)[:PHRASES_SHOWN],
        "done": {
            "team": collection.seats.filter(role=Role.ANNOTATOR).exists(),
            "gold": collection.gold_versions.exists(),
            "report": collection.reports.exists(),
            "groups": collection.groups.count() > 1,
        },
        "has_stand_ins": stand_ins_in(collection).exists,
        "jobs": collection.jobs.active().order_by("pk")[:4],
        "campaigns": awaiting(signed_in(request), collection),
    }
    return render(request, "kpsite/overview.html", context)


def health(request: HttpRequest) -> HttpResponse:
    try:
        answers = {"worker": Worker.objects.alive().exists(), "database": not writes_are_held_up()}
    except Error:
        answers = {"worker": False, "database": False}
    answers["broker"] = broker_answers()
    return JsonResponse(answers, status=200 if all(answers.values()) else 503)

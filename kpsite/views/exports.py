"""The Export page. Each of its forms asks for a file by an address that can be kept."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from annotation.gold import gold_sources
from common.errors import InputError
from corpus.access import access_of, blinded_documents, fetch
from corpus.models import Collection, Role
from groups.members import as_id
from kpsite.exports.documents import WRITERS, export_documents
from kpsite.exports.gold import export_gold
from kpsite.exports.keyphrases import export_keyphrases
from kpsite.exports.profiles import export_profiles

TABLES = {"csv": "CSV", "xlsx": "Excel", "jsonl": "JSON Lines"}
FORMATS = {
    "tables": TABLES,
    "gold": TABLES | {"key": ".key files", "bio": "BIO tags"},
    "references": {"bib": "BibTeX", "ris": "RIS"},
}


def exports(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.VIEWER)
    context = {
        "formats": FORMATS,
        "runs": collection.runs.all(),
        "sources": gold_sources(collection, drafts=access_of(request).curate),
        "groups": collection.groups.only("name", "collection"),
        "has_people": collection.people.listed().exists(),
        "blinded": blinded_documents(request.user, collection).count(),
        "is_busy": collection.jobs.active().exists(),
    }
    return render(request, "kpsite/exports.html", context)


def chosen_id(request: HttpRequest, name: str) -> int | None:
    return as_id(request.GET[name]) if request.GET.get(name) else None


def keyphrases(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    fetch(request, Collection, pk, Role.VIEWER)
    return export_keyphrases(request, chosen_id(request, "run"), request.GET.get("format", "csv"))


def gold(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    fetch(request, Collection, pk, Role.VIEWER)
    source, form = request.GET.get("source", ""), request.GET.get("format", "csv")
    return export_gold(request, source, form, "by_annotator" in request.GET)


def profiles(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    fetch(request, Collection, pk, Role.VIEWER)
    return export_profiles(request, chosen_id(request, "group"), request.GET.get("format", "csv"))


def documents(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    fetch(request, Collection, pk, Role.VIEWER)
    if (form := request.GET.get("format", "bib")) not in WRITERS:
        raise InputError("Documents can be had as bib or ris.")
    return export_documents(request, request.GET.get("keywords", ""), form)

"""A collection's documents with their keyphrases, and one document by every method."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from corpus.access import access_of, blinded_documents, fetch, is_blinded
from corpus.documents import commonest_tags
from corpus.models import Collection, Document, Role
from corpus.search import search_documents
from corpus.views.pages import paged_matches, query_of, render_page
from extraction.models import Result
from extraction.runs.refresh import EXTRACTION_JOB


def visible_results(request: HttpRequest) -> QuerySet[Result]:
    """A campaign hides methods' names and ranks, and a learned method could give its gold away."""
    hidden = blinded_documents(request.user, access_of(request).collection)
    return Result.objects.exclude(document__in=hidden)


def with_default_results(
    request: HttpRequest, documents: Iterable[Document]
) -> list[tuple[Document, Result | None]]:
    documents = list(documents)
    results = visible_results(request).filter(run__is_default=True, document__in=documents)
    by_document = {result.document_id: result for result in results}
    return [(document, by_document.get(document.pk)) for document in documents]


def documents(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.VIEWER)
    found = search_documents(Document.objects.filter(collection=collection), query_of(request))
    if tag := request.GET.get("tag"):
        found = found.tagged(tag)
    # Paging through ids alone spares the database from reading the rows that it skips.
    ids = found.order_by("pk").values_list("pk", flat=True)
    page = paged_matches(request, ids)
    shown = Document.objects.listed().filter(pk__in=list(page)).order_by("pk")
    context = {
        "page": page,
        "rows": with_default_results(request, shown),
        "tags": commonest_tags(collection),
        "job": collection.jobs.active().filter(key=EXTRACTION_JOB).last(),
    }
    return render_page(request, "extraction/documents.html", context)


def document_methods(request: HttpRequest, pk: int) -> HttpResponse:
    document = fetch(request, Document.objects.listed(), pk, Role.VIEWER)
    results = visible_results(request).filter(document=document).select_related("run")
    results = results.defer("run__model", "run__learned_from")
    columns = list(results.order_by("-run__is_default", "run_id"))
    votes = Counter(key for result in columns for key in {k["key"] for k in result.keyphrases})
    context = {
        "document": document,
        "results": columns,
        "blinded": is_blinded(request.user, document),
        "agreed": {key for key, count in votes.items() if count > 1},
    }
    return render(request, "extraction/document_methods.html", context)

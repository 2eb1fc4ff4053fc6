"""A collection's documents with their keyphrases; one by every method, and correcting it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import replace_url

from common.forms import posted, refusals_on
from common.pages import confirm_deletion, paged_matches, query_of, render_page
from corpus.access import access_of, blinded_documents, fetch, is_blinded
from corpus.documents import commonest_tags, delete_document, edit_document
from corpus.models import Collection, Document, Role
from corpus.pipeline import pending
from extraction.forms import DocumentForm
from extraction.models import Result, Run
from extraction.results import INDEXED, KEYPHRASES, OTHER_RUNS
from extraction.search import search_documents


def visible_results(request: HttpRequest) -> QuerySet[Result]:
    """A campaign hides methods' names and ranks, and a learned method could give its gold away."""
    hidden = blinded_documents(request.user, access_of(request).collection)
    return Result.objects.exclude(document__in=hidden)


def with_results(
    request: HttpRequest, run: Run | None, documents: Iterable[Document]
) -> list[tuple[Document, Result | None]]:
    documents = list(documents)
    results = visible_results(request).filter(run=run, document__in=documents)
    by_document = {result.document_id: result for result in results}
    return [(document, by_document.get(document.pk)) for document in documents]


@dataclass
class Matches:
    """The ids that a search finds by whole words, then those that complete its last word.

    It is completed while it is being typed, and where nothing else would be found.
    """

    ids: QuerySet[Document, int]
    typed: str
    is_typing: bool
    whole: int = 0
    completed: int = 0

    def __getitem__(self, first: slice) -> list[int]:
        found = list(search_documents(self.ids, self.typed)[first])
        self.whole = len(found)
        if self.whole < first.stop and (self.is_typing or not found):
            started = search_documents(self.ids, self.typed, typing=True)[first]
            found = list(dict.fromkeys([*found, *started]))[first]
        self.completed = len(found) - self.whole
        return found


def documents(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.VIEWER)
    among = Document.objects.filter(collection=collection).order_by("pk")
    if tag := request.GET.get("tag"):
        among = among.tagged(tag)
    # Paging through ids alone spares the database from reading the rows that it skips.
    ids = among.values_list("pk", flat=True)
    is_typed = request.headers.get("HX-Target") == "rows"
    matches = Matches(ids, request.GET.get("q", ""), is_typed or "typing" in request.GET)
    page = paged_matches(request, matches if query_of(request) else ids)
    if is_typed:
        request.GET = with_typing(request.GET, bool(matches.completed))
    shown = Document.objects.listed().in_bulk(list(page))
    context = {
        "page": page,
        "matches": matches,
        "rows": with_results(
            request, Run.objects.default_of(collection), [shown[pk] for pk in page if pk in shown]
        ),
        "tags": commonest_tags(collection),
        "job": pending(collection, KEYPHRASES),
    }
    response = render_page(request, "extraction/documents.html", context)
    return replace_url(response, f"?{request.GET.urlencode()}") if is_typed else response


def with_typing(query: QueryDict, has_completions: bool) -> Any:
    """The address says that words were completed, so that paging and a reload show the same."""
    query = query.copy()
    query.setlist("typing", ["1"] if has_completions else [])
    return query


def document_methods(request: HttpRequest, pk: int) -> HttpResponse:
    document = fetch(request, Document.objects.listed(), pk, Role.VIEWER)
    results = visible_results(request).filter(document=document).select_related("run")
    results = results.defer("run__model", "run__learned_from")
    columns = list(results.order_by("-run__is_default", "run_id"))
    votes = Counter(key for result in columns for key in {k["key"] for k in result.keyphrases})
    context = {
        "document": document,
        "results": columns,
        "indexed": INDEXED,
        "job": pending(document.collection, OTHER_RUNS),
        "blinded": is_blinded(request.user, document),
        "agreed": {key for key, count in votes.items() if count > 1},
    }
    return render(request, "extraction/document_methods.html", context)


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    document = fetch(request, Document, pk, Role.CURATOR)
    blinded = is_blinded(request.user, document)
    form = posted(DocumentForm, request, document=document, blinded=blinded)
    if form.is_valid():
        with refusals_on(form):
            edit_document(pk, form.changes())
            messages.success(request, "Saved. Importing this document again keeps your changes.")
            return redirect(document)
    return render(request, "extraction/document_edit.html", {"document": document, "form": form})


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    document = fetch(request, Document, pk, Role.CURATOR)
    then = reverse("documents", args=[document.collection_id])
    return confirm_deletion(request, document, then, lambda: delete_document(document))

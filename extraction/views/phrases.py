from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse

from common.pages import paged, paged_matches, query_of, render_page
from common.search import containing
from corpus.access import blinded_documents, fetch
from corpus.models import Collection, Document, Role
from corpus.pipeline import pending
from extraction.models import Phrase, PhraseUse, Run
from extraction.results import KEYPHRASES
from extraction.runs import awaited_by
from extraction.text.keys import phrase_key
from extraction.text.languages import LANGUAGES
from extraction.views.documents import with_results

PHRASES_A_PAGE = 120
RELATED = 12
DOCUMENTS_FOR_RELATED = 200


def phrases(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.VIEWER)
    found = Phrase.objects.filter(collection=collection)
    if query := query_of(request):
        # The key lets "networks" find "neural network".
        key = phrase_key(query)
        found = found.filter(containing(query, "spelling") | (Q(key__contains=key) if key else Q()))
    page = paged_matches(request, found, PHRASES_A_PAGE, 2 * PHRASES_A_PAGE)
    context = {"page": page, "job": pending(collection, KEYPHRASES)}
    return render_page(request, "extraction/phrases.html", context)


def phrase(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.VIEWER)
    text = request.GET.get("text", "").strip()[:300]
    keys = {phrase_key(text, language) for language in LANGUAGES}
    run = Run.objects.default_of(collection)
    if (chosen := request.GET.get("run", "")).isdecimal() and len(chosen) < 10:
        run = fetch(request, collection.runs.all(), int(chosen), Role.VIEWER)
    uses = PhraseUse.objects.filter(run=run, key__in=keys)
    uses = uses.exclude(document__in=blinded_documents(request.user, collection))
    ids = uses.order_by("-score", "document").values_list("document", flat=True)
    page = paged(request, ids)
    documents = Document.objects.listed().in_bulk(list(page))
    beside = PhraseUse.objects.filter(
        document__in=list(ids[:DOCUMENTS_FOR_RELATED]), run__is_default=True
    )
    counts = beside.exclude(key__in=keys).values("key").annotate(n=Count("pk")).filter(n__gt=1)
    related = [row["key"] for row in counts.order_by("-n", "key")[:RELATED]]
    context = {
        "text": text,
        "run": run,
        "job": run and awaited_by(run),
        "page": page,
        "rows": with_results(request, run, [documents[pk] for pk in page]),
        "related": Phrase.objects.filter(collection=collection, key__in=related),
    }
    return render_page(request, "extraction/phrase.html", context)

"""A document's own page, where anyone who may annotate can correct its phrases."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotation.items import language_of
from annotation.judgements import own_annotations, ranked_result, record, review_showing
from annotation.models import Item, MergeRule, Stage
from annotation.opinions import opinions_on
from annotation.views import workbench
from corpus.access import access_of, fetch, is_blinded, signed_in
from corpus.models import Document, Job, Role
from corpus.pipeline import at_work
from extraction.models import Result
from extraction.results import KEYPHRASES

BRIEFLY = Document.objects.select_related("collection").only(
    "digest", "label", "collection__published"
)


def fetch_document(request: HttpRequest, pk: int, role: Role) -> Document:
    return fetch(request, Document.objects.listed().select_related("collection"), pk, role)


def as_item(document: Document) -> Item:
    """Unsaved: only a decision, and never a mere look, makes a document an item."""
    return Item(collection=document.collection, document=document, language=language_of(document))


def awaited_job(document: Document, result: Result | None) -> Job | None:
    if result and result.digest == document.digest:
        return None
    return at_work(document.collection, KEYPHRASES)


@never_cache
def document(request: HttpRequest, pk: int) -> HttpResponse:
    document, user = fetch_document(request, pk, Role.VIEWER), signed_in(request)
    if is_blinded(user, document):
        context = workbench.page_context(as_item(document), None) | {"is_blinded": True}
    else:
        context = review_context(request, document)
    return render(request, "annotation/document.html", context | {"document": document})


def review_context(request: HttpRequest, document: Document) -> dict[str, Any]:
    user, can_judge = signed_in(request), access_of(request).annotate
    reviewed = document.items.reviewed_alone()
    review = own_annotations(user).filter(item__in=reviewed).first()
    result = ranked_result(document, user)
    context = workbench.page_context(as_item(document), review, result.keyphrases if result else [])
    # Reviewers work independently: each sees the others' choices only after finishing.
    if not can_judge or (review and review.stage == Stage.FINISHED):
        context["reviewed"] = [each.merged(MergeRule.UNION) for each in opinions_on(reviewed)]
    return context | {
        "result": result,
        "job": awaited_job(document, result),
        "can_judge": can_judge,
    }


def progress(request: HttpRequest, pk: int) -> HttpResponse:
    """The page reloads when its own phrases are there, however long the whole job goes on."""
    document = fetch_document(request, pk, Role.VIEWER)
    if not (job := awaited_job(document, ranked_result(document, signed_in(request)))):
        return HttpResponseClientRefresh()
    return render(request, "annotation/document.html#progress", {"document": document, "job": job})


@require_POST
def act(request: HttpRequest, pk: int) -> HttpResponse:
    document, user = fetch(request, BRIEFLY, pk, Role.ANNOTATOR), signed_in(request)
    commands = workbench.posted_commands(request)
    result = ranked_result(document, user)
    ranked = result.keyphrases if result else []
    if not commands:
        # The tab only asks whether it is up to date.
        own = own_annotations(user).filter(item__in=document.items.reviewed_alone()).first()
        return workbench.answer(own.item if own else as_item(document), own, [], ranked)
    review = review_showing(result, document, user)
    return workbench.answer(review.item, review, record(review, commands), ranked)


def look_up(request: HttpRequest, pk: int) -> HttpResponse:
    return workbench.look_up_in(request, as_item(fetch_document(request, pk, Role.VIEWER)))


@require_POST
def next_document(request: HttpRequest, pk: int) -> HttpResponse:
    document = fetch_document(request, pk, Role.ANNOTATOR)
    done = own_annotations(signed_in(request)).finished().filter(item__campaign=None)
    if done.filter(item__document=document).exists():
        messages.success(request, f"Your review of “{document}” now counts as gold.")
    left = document.collection.documents.exclude(pk__in=done.values("item__document"))
    ids = left.order_by("pk").values_list("pk", flat=True)
    if following := ids.filter(pk__gt=pk).first() or ids.first():
        return redirect("document", following)
    return redirect("documents", document.collection_id)

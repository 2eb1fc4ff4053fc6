"""Freezing a campaign's gold, and reading a frozen version."""

from collections import Counter
from itertools import chain

from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotation.blindness import visible_items
from annotation.disputes import disputes_in
from annotation.forms import FreezeForm
from annotation.gold import changes_since, delete_version, freeze, frozen_records, gold_of
from annotation.labels.gold import GoldItem
from annotation.labels.item_text import ItemText
from annotation.models import Campaign, GoldVersion, Item
from common.forms import posted, refusals_on
from common.pages import confirm_deletion, paged, query_of, render_page
from corpus.access import fetch, signed_in
from corpus.models import Role


def _unruled_in(campaign: Campaign, items: QuerySet[Item]) -> Counter[str]:
    """What the merge rule is about to do with the disputes that no curator has settled."""
    disputes, rule = chain.from_iterable(disputes_in(campaign, items).values()), campaign.rule
    return Counter("kept" if d.is_kept(rule) else "dropped" for d in disputes if d.ruling is None)


def campaign_gold(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = fetch(request, Campaign, pk, Role.CURATOR)
    versions = campaign.versions.annotate(size=Count("entries")).order_by("-pk")
    form = posted(FreezeForm, request, initial={"name": f"{campaign} v{len(versions) + 1}"})
    if form.is_valid():
        with refusals_on(form):
            return redirect(freeze(campaign, user=signed_in(request), **form.cleaned_data))
    complete = campaign.items.complete().count()
    begun = campaign.items.finished_by(1).count()
    if begun == complete:
        del form.fields["partial"]
    context = {
        "campaign": campaign,
        "form": form,
        "versions": versions,
        "complete": complete,
        "unruled": _unruled_in(campaign, visible_items(campaign, signed_in(request)).complete()),
        "partial": begun - complete,
        "item_count": campaign.items.count(),
    }
    return render(request, "annotation/freeze.html", context)


def mentions(item: GoldItem, query: str) -> bool:
    forms = (form for variants in item.keyphrases for form in variants)
    return any(query.casefold() in text.casefold() for text in (item.label, *forms))


def version(request: HttpRequest, pk: int) -> HttpResponse:
    version = fetch(request, GoldVersion, pk, Role.VIEWER)
    gold = gold_of(version.collection, f"version:{pk}", signed_in(request))
    if "member" in request.GET:
        return _frozen_text(request, version, gold.items)
    changes = changes_since(version.collection, gold.items)
    changed = set(map(id, changes.texts))
    rows = [(item, id(item) in changed) for item in gold.items if mentions(item, query_of(request))]
    context = {"version": version, "gold": gold, "changes": changes, "page": paged(request, rows)}
    return render_page(request, "annotation/gold_version.html", context)


def _frozen_text(request: HttpRequest, version: GoldVersion, items: list[GoldItem]) -> HttpResponse:
    if not (item := next((i for i in items if str(i.member_id) == request.GET["member"]), None)):
        raise Http404
    digests = [paper.digest for paper in item.papers or ()]
    found = frozen_records(version.collection, digests)
    reading = ItemText([found[digest] for digest in digests if digest in found], item.language)
    context = {"version": version, "item": item, "sections": list(reading.sections())}
    return render(request, "annotation/frozen_text.html", context)


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    version = fetch(request, GoldVersion, pk, Role.MANAGER)
    then = reverse("campaigns", args=[version.collection_id])
    return confirm_deletion(request, version, then, lambda: delete_version(version))

"""Setting up a campaign, its dashboard, and its annotators' agreement."""

import re
from bisect import bisect_right
from collections import Counter
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.blindness import visible_items
from annotation.campaigns import (
    create_campaign,
    delete_campaign,
    import_labels,
    labelled_by_several,
    set_open,
)
from annotation.claims import (
    STALLED_LISTED,
    efforts_in,
    has_work_for,
    offer_again,
    skips_that_stall,
    stall_in,
)
from annotation.forms import CampaignForm, DocumentCampaignForm, MemberCampaignForm, NewCampaignForm
from annotation.labels.agreement import Agreement, Score
from annotation.models import Annotation, Campaign, ItemKind, Stage
from annotation.opinions import agreement_in, opinions_in_order
from common.components import counted
from common.downloads import csv_download
from common.forms import posted, refusals_on
from common.pages import confirm_deletion, paged, query_of, render_page
from common.search import containing
from corpus.access import access_of, fetch, signed_in
from corpus.models import Collection, Role

SHADES = (0.15, 0.3, 0.5, 0.7)
# Labels from a crowd may come from hundreds of people, too many for a map.
MOST_MAPPED = 30


def campaigns(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.VIEWER)
    found = collection.campaigns.filter(containing(query_of(request), "name")).annotate(
        item_count=Count("items", distinct=True),
        finished=Count("items__annotations", filter=Q(items__annotations__stage=Stage.FINISHED)),
    )
    context = {
        "page": paged(request, found.order_by("-pk")),
        "mine": list(
            signed_in(request).campaigns.filter(is_open=True).values_list("pk", flat=True)
        ),
        "versions": collection.gold_versions.annotate(size=Count("entries")).order_by("-pk"),
        "has_labels": labelled_by_several(collection).exists,
    }
    return render_page(request, "annotation/campaigns.html", context)


def new_campaign(request: HttpRequest, pk: int) -> HttpResponse:
    collection, user = fetch(request, Collection, pk, Role.MANAGER), signed_in(request)
    form: MemberCampaignForm | DocumentCampaignForm
    if request.GET.get("kind") == ItemKind.MEMBER:
        form = posted(MemberCampaignForm, request, collection=collection, user=user)
    else:
        form = posted(DocumentCampaignForm, request, collection=collection, user=user)
    if form.is_valid():
        options = {name: form.cleaned_data[name] for name in (*NewCampaignForm.Meta.fields, "size")}
        with refusals_on(form):
            return redirect(
                create_campaign(collection, user=user, **options, **form.chosen_items())
            )
    return render(
        request, "annotation/new_campaign.html", {"form": form, "kinds": ItemKind.choices}
    )


@require_POST
def campaign_from_labels(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    return redirect(import_labels(collection, "Imported labels", signed_in(request)))


def campaign(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, user = fetch(request, Campaign, pk, Role.VIEWER), signed_in(request)
    annotations = Annotation.objects.select_related("item__peers").defer(
        "shown", "texts", "item__suggestion_pages", "item__peers__counts", "item__peers__members"
    )
    own = annotations.filter(item__campaign=campaign, user=user)
    efforts = efforts_in(campaign)
    context = {
        "campaign": campaign,
        "item_count": campaign.items.count(),
        "complete": campaign.items.complete().count(),
        "finished": sum(effort.finished for effort in efforts),
        "unaided": campaign.items.filter(is_unaided=True).count(),
        "is_annotating": has_work_for(campaign, user),
        "has_begun": own.exists(),
        "page": paged(
            request, own.filter(containing(query_of(request), "item__label")).order_by("-pk")
        ),
        "efforts": [effort for effort in efforts if effort.user_id == user.pk],
        "stall": (stall := stall_in(campaign)),
    }
    if stall:
        own_skips = skips_that_stall(campaign).filter(user=user).select_related("item")
        context["own_skips"] = own_skips.order_by("pk")[:STALLED_LISTED]
    if access_of(request).curate:
        flags = annotations.filter(item__in=visible_items(campaign, user)).exclude(comment="")
        context |= {"efforts": efforts, "flags": flags.order_by("-pk")}
    return render_page(request, "annotation/campaign.html", context)


def edit_campaign(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = fetch(request, Campaign, pk, Role.MANAGER)
    form = posted(
        CampaignForm,
        request,
        instance=campaign,
        collection=campaign.collection,
        user=signed_in(request),
    )
    if campaign.is_imported:
        form.fields = {"name": form.fields["name"]}
    if form.is_valid():
        return redirect(form.save())
    return render(request, "annotation/edit_campaign.html", {"form": form, "campaign": campaign})


@require_POST
def open_or_close(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = fetch(request, Campaign, pk, Role.CURATOR)
    if "offer_again" in request.POST:
        count = counted(offer_again(campaign), "skip")
        messages.success(
            request, f"Took back {count}. “Next item” now hands those items out again."
        )
    else:
        set_open(campaign, "open" in request.POST)
    return redirect(campaign)


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = fetch(request, Campaign, pk, Role.MANAGER)
    then = reverse("campaigns", args=[campaign.collection_id])
    return confirm_deletion(request, campaign, then, lambda: delete_campaign(campaign))


def cell(score: Score | None) -> dict[str, Any]:
    return {"score": score, "shade": bisect_right(SHADES, score.f1) if score else 0}


def _counting_order(name: str) -> str:
    """Puts "team2" before "team10"."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())


def heat_map(agreement: Agreement) -> dict[str, list[tuple[str, dict[str, Any]]]]:
    shared: Counter[str] = Counter()
    for pair, score in agreement.pairs.items():
        shared.update(dict.fromkeys(pair, score.items))
    busiest = sorted(shared, key=lambda name: (-shared[name], name))[:MOST_MAPPED]
    names = sorted(busiest, key=_counting_order)
    return {
        row: [
            (column, cell(agreement.pairs.get((min(row, column), max(row, column)))))
            for column in names
        ]
        for row in names
    }


def agreement(request: HttpRequest, pk: int) -> HttpResponseBase:
    campaign = fetch(request, Campaign, pk, Role.CURATOR)
    items = visible_items(campaign, signed_in(request))
    context: dict[str, Any] = {
        "campaign": campaign,
        "hidden": campaign.items.count() - items.count(),
    }
    if found := agreement_in(campaign, signed_in(request)):
        labels = dict(campaign.items.values_list("pk", "label"))
        if request.GET.get("format") == "csv":
            return csv_download(f"{campaign} agreement", _table_of(found, labels))
        named = campaign.items.filter(containing(query_of(request), "label"))
        matching = found.items.keys() & set(named.values_list("pk", flat=True))
        page = paged(request, sorted(matching, key=lambda pk: (found.items[pk].f1, pk)))
        shown = opinions_in_order(list(page))
        page.object_list = [(each, cell(found.items[each.item.pk])) for each in shown]
        context |= {"agreement": found, "heat_map": heat_map(found), "page": page}
    return render_page(request, "annotation/agreement.html", context)


def _table_of(agreement: Agreement, labels: dict[int, str]) -> list[tuple[object, ...]]:
    scores = [
        ("overall", "", "", agreement.overall),
        *(("pair", *names, score) for names, score in sorted(agreement.pairs.items())),
        *(("item", labels[pk], "", score) for pk, score in agreement.items.items()),
    ]
    rows = [
        (*about, round(score.f1, 4), round(score.alpha, 4), score.items) for *about, score in scores
    ]
    return [("level", "name", "other", "f1", "alpha", "items"), *rows]

"""A curator's pages: the items with disputes, and the disputes of one item."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.blindness import visible_items
from annotation.disputes import between, disputes_in, rule_on, unruled
from annotation.items import item_text, peer_use
from annotation.labels.consensus import Choice
from annotation.models import Campaign, Item, MergeRule
from annotation.opinions import Opinions, opinions_in_order, opinions_on
from common.errors import InputError
from common.pages import paged, query_of, render_page
from common.search import containing
from corpus.access import fetch, signed_in
from corpus.models import Role

RULINGS = {"keep": True, "drop": False, "": None}


def _disputes_between(opinions: Opinions, pair: list[str]) -> list[Choice]:
    return between(pair, opinions.decisions, opinions.disputes)


def disputes(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = fetch(request, Campaign, pk, Role.CURATOR)
    items, pair = visible_items(campaign, signed_in(request)), request.GET.getlist("pair")[:2]
    found = disputes_in(campaign, items.filter(containing(query_of(request), "label")), pair)
    unsettled = [item_id for item_id, each in found.items() if unruled(each)]
    page = paged(request, list(dict.fromkeys([*unsettled, *found])))
    page.object_list = [
        (opinions.item, shown := _disputes_between(opinions, pair), unruled(shown))
        for opinions in opinions_in_order(list(page))
    ]
    context = {
        "campaign": campaign,
        "hidden": campaign.items.count() - items.count(),
        "pair": pair,
        "unsettled": Item.objects.filter(pk__in=unsettled[:1]).first(),
        "rules": MergeRule.choices,
        "page": page,
    }
    return render_page(request, "annotation/disputes.html", context)


@require_POST
def set_rule(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = fetch(request, Campaign, pk, Role.CURATOR)
    if (rule := request.POST.get("rule")) not in MergeRule.values:
        raise InputError("Merge by union, majority or unanimity.")
    Campaign.objects.filter(pk=pk).update(rule=rule)
    return redirect("disputes", campaign.pk)


def _fetch_item(request: HttpRequest, pk: int) -> tuple[Item, Campaign]:
    item = fetch(request, Item.objects.exclude(campaign=None), pk, Role.CURATOR)
    campaign = Campaign.objects.get(items=item)
    if not visible_items(campaign, signed_in(request)).filter(pk=pk).exists():
        raise PermissionDenied("You are annotating this item, so others’ choices are hidden.")
    return item, campaign


def adjudicate(request: HttpRequest, pk: int) -> HttpResponse:
    item, campaign = _fetch_item(request, pk)
    pair = request.GET.getlist("pair")[:2]
    context = {
        "campaign": campaign,
        "item": item,
        "pair": pair,
        "comments": item.annotations.exclude(comment=""),
        "sections": list(item_text(item).sections()),
    }
    for opinions in opinions_on(campaign.items.filter(pk=pk)):
        context |= {
            "opinions": opinions,
            "disputes": rows_for(opinions, _disputes_between(opinions, pair), campaign.rule),
            "agreed": [choice for choice in opinions.choices if choice.is_unanimous],
        }
    return render(request, "annotation/adjudicate.html", context)


@require_POST
def give_ruling(request: HttpRequest, pk: int) -> HttpResponse:
    item, campaign = _fetch_item(request, pk)
    if (ruling := request.POST.get("ruling")) not in RULINGS:
        raise InputError("A ruling is to keep a phrase or to drop it.")
    phrase, joined_to = (request.POST.get(name, "") for name in ("phrase", "joined_to"))
    ruled = rule_on(item, phrase, RULINGS[ruling], signed_in(request), joined_to)
    [opinions] = opinions_on(campaign.items.filter(pk=pk))
    # A join pools votes, so a ruling on it, or on one of its sides, may turn other disputes.
    has_joins = any(each.is_join for each in opinions.disputes)
    turned = [each for each in opinions.disputes if has_joins or each.keys == ruled.keys]
    rows = rows_for(opinions, turned, campaign.rule)
    context = {
        "item": item,
        "ruled": [row for row in rows if row["choice"].keys == ruled.keys],
        "others": [row for row in rows if row["choice"].keys != ruled.keys],
    }
    return render(request, "annotation/ruled.html", context)


def rows_for(opinions: Opinions, choices: list[Choice], rule: str) -> list[dict[str, Any]]:
    reading = item_text(opinions.item)
    peers = peer_use(opinions.item, [choice.variants[0] for choice in choices])
    numbers = {choice.keys: number for number, choice in enumerate(opinions.choices)}
    return [
        {
            "number": numbers[choice.keys],
            "choice": choice,
            "is_kept": choice.is_kept(rule),
            "rejected_by": opinions.rejecters_of(choice),
            # Of a join, the form that fewer chose is the one in doubt.
            "evidence": reading.evidence(choice.variants[1], ())
            if choice.is_join
            else reading.evidence(choice.variants[0], choice.variants[1:]),
            "peers": None if choice.is_join else peers.get(choice.variants[0]),
        }
        for choice in choices
    ]


def next_dispute(request: HttpRequest, pk: int) -> HttpResponse:
    _, campaign = _fetch_item(request, pk)
    later = visible_items(campaign, signed_in(request)).filter(pk__gt=pk)
    for item_id, found in disputes_in(campaign, later).items():
        if unruled(found):
            return redirect("adjudicate", item_id)
    return redirect("disputes", campaign.pk)

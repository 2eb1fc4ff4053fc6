import re
from bisect import bisect_right
from collections import Counter
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from annotation.agreement import agreement_in
from annotation.blinding import visible_items
from annotation.engine.agreement import Agreement, Score
from annotation.models import Campaign
from annotation.opinions import opinions_in_order
from corpus.access import fetch, signed_in
from corpus.models import Role
from corpus.search import containing
from corpus.views.downloads import csv_download
from corpus.views.pages import paged, query_of, render_page

SHADES = (0.15, 0.3, 0.5, 0.7)
# Labels from a crowd may come from hundreds of people, too many for a map.
MOST_MAPPED = 30


def cell(score: Score | None) -> dict[str, Any]:
    return {"score": score, "shade": bisect_right(SHADES, score.f1) if score else 0}


def counting_order(name: str) -> str:
    """Puts "team2" before "team10"."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())


def heat_map(agreement: Agreement) -> dict[str, list[tuple[str, dict[str, Any]]]]:
    shared: Counter[str] = Counter()
    for pair, score in agreement.pairs.items():
        shared.update(dict.fromkeys(pair, score.items))
    busiest = sorted(shared, key=lambda name: (-shared[name], name))[:MOST_MAPPED]
    names = sorted(busiest, key=counting_order)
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
            return csv_download(f"{campaign} agreement", table_of(found, labels))
        named = campaign.items.filter(containing(query_of(request), "label"))
        matching = found.items.keys() & set(named.values_list("pk", flat=True))
        page = paged(request, sorted(matching, key=lambda pk: (found.items[pk].f1, pk)))
        shown = opinions_in_order(list(page))
        page.object_list = [(each, cell(found.items[each.item.pk])) for each in shown]
        context |= {"agreement": found, "heat_map": heat_map(found), "page": page}
    return render_page(request, "annotation/agreement.html", context)


def table_of(agreement: Agreement, labels: dict[int, str]) -> list[tuple[object, ...]]:
    scores = [
        ("overall", "", "", agreement.overall),
        *(("pair", *names, score) for names, score in sorted(agreement.pairs.items())),
        *(("item", labels[pk], "", score) for pk, score in agreement.items.items()),
    ]
    rows = [
        (*about, round(score.f1, 4), round(score.alpha, 4), score.items) for *about, score in scores
    ]
    return [("level", "name", "other", "f1", "alpha", "items"), *rows]

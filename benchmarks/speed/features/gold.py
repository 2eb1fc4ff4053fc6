"""The annotators are CiteULike's taggers, whose labels came with the papers."""

from functools import cache
from typing import Any

from annotation.models import Campaign, Ruling
from benchmarks.speed.case import Case, Use
from benchmarks.speed.collections import address, collection_of, page_of
from benchmarks.speed.inputs import LABELLED
from benchmarks.speed.site import succeeded
from benchmarks.speed.timing import Timing


@cache
def campaign_of(use: Use) -> Campaign:
    use.site.submit(page_of(use, "campaign_from_labels"))
    return collection_of(use).campaigns.latest("pk")


@cache
def disputes_of(use: Use) -> list[dict[str, Any]]:
    return use.site.get(f"/campaigns/{campaign_of(use).pk}/disputes")["items"]


def time_page(use: Use, name: str) -> Timing:
    def a_tagger() -> str:
        return disputes_of(use)[0]["disputes"][0]["chosen_by"][0]

    def first_item() -> str:
        return disputes_of(use)[0]["label"]

    shows = a_tagger if name == "agreement" else first_item
    return use.site.time_page(address(name, campaign_of(use).pk), shows)


def time_call(use: Use, name: str) -> Timing:
    return use.site.time_get(f"/campaigns/{campaign_of(use).pk}/{name}", holds="items")


def time_item(use: Use) -> Timing:
    item = use.pick(disputes_of(use))
    return use.site.time_page(address("adjudicate", item["id"]), item["disputes"][0]["variants"][0])


def time_ruling(use: Use, interface: str) -> Timing:
    site, item = use.site, use.pick(disputes_of(use))
    phrase, keep = item["disputes"][0]["variants"][0], interface == "page"
    path = f"/campaigns/{campaign_of(use).pk}/items/{item['id']}/rulings"
    form = address("item_ruling", item["id"])
    rulings = {
        "page": lambda: succeeded(site.visitor.post(form, phrase=phrase, ruling="keep"), 200),
        "API": lambda: site.call("POST", path, json={"phrase": phrase, "keep": keep}),
    }
    stored = Ruling.objects.filter(item=item["id"], keep=keep)
    return site.time_answer(rulings[interface], lambda _: stored.exists())


def time_freezing(use: Use, interface: str) -> Timing:
    site, campaign, name = use.site, campaign_of(use), f"By {interface}, {use.turn}"
    freezes = {
        "page": lambda: site.visit(site.submit(address("campaign_gold", campaign.pk), name=name)),
        "API": lambda: site.post(f"/campaigns/{campaign.pk}/freeze", name=name),
    }
    return site.time_answer(
        freezes[interface], lambda _: campaign.versions.get(name=name).entries.count() == use.size
    )


CASES = [
    Case("Agreement", "page", LABELLED, lambda u: time_page(u, "agreement")),
    Case("Agreement", "API", LABELLED, lambda u: time_call(u, "agreement")),
    Case("List disputes", "page", LABELLED, lambda u: time_page(u, "disputes")),
    Case("List disputes", "API", LABELLED, lambda u: time_call(u, "disputes")),
    Case("Open an item's disputes", "page", LABELLED, time_item),
    Case("Rule on a dispute", "page", LABELLED, lambda u: time_ruling(u, "page")),
    Case("Rule on a dispute", "API", LABELLED, lambda u: time_ruling(u, "API")),
    Case("Freeze gold", "page", LABELLED, lambda u: time_freezing(u, "page")),
    Case("Freeze gold", "API", LABELLED, lambda u: time_freezing(u, "API")),
]

from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from annotation.blindness import visible_items
from annotation.disputes import disputes_in, rule_on
from annotation.forms import FreezeForm
from annotation.gold import freeze, gold_sources
from annotation.models import Campaign
from annotation.opinions import opinions_in_order
from corpus.access import access_of, fetch, signed_in
from corpus.models import Collection, Role
from kpsite.api.conventions import NO_CONTENT, Input, Page, Paging, page_of
from kpsite.api.errors import cleaned
from kpsite.exports.gold import readable_gold

router = Router(tags=["Gold"])


class GoldSourceOut(Schema):
    source: str = Field(examples=["supplied", "reviewed", "version:3", "campaign:2"])
    name: str


class GoldItemOut(Schema):
    label: str
    external_id: str
    document_id: int | None
    person_id: int | None
    group: str | None = Field(None, validation_alias="peers.name")
    keyphrases: list[list[str]] = Field(description="Each with its variants, main spelling first.")
    by_annotator: dict[str, list[list[str]]]


class GoldOut(Page[GoldItemOut]):
    name: str
    unfinished: int
    hidden: int = Field(description="Items left out because you annotate them.")


class FreezeIn(Input):
    name: str
    partial: bool = Field(False, description="Include items that too few have finished.")


class DisputeOut(Schema):
    variants: list[str]
    chosen_by: list[str]
    voters: int
    ruling: bool | None
    is_join: bool = Field(description="The dispute is whether the two variants are one keyphrase.")


class DisputedItem(Schema):
    id: int = Field(validation_alias="item.id")
    label: str = Field(validation_alias="item.label")
    disputes: list[DisputeOut]


class RulingIn(Input):
    phrase: str
    joined_to: str = Field("", description="For a disputed join, its other variant.")
    keep: bool | None = Field(description="Null leaves it to the campaign's merge rule again.")


@router.get("/collections/{collection_id}/gold", response=list[GoldSourceOut])
def list_gold_sources(request: HttpRequest, collection_id: int) -> Any:
    """Curators also get the campaigns as they stand."""
    collection = fetch(request, Collection, collection_id, Role.VIEWER)
    sources = gold_sources(collection, drafts=access_of(request).curate)
    return [{"source": source, "name": name} for source, name in sources]


@router.get("/collections/{collection_id}/gold/{source}", response=GoldOut)
def get_gold(request: HttpRequest, collection_id: int, source: str, paging: Query[Paging]) -> Any:
    fetch(request, Collection, collection_id, Role.VIEWER)
    gold = readable_gold(request, source)
    return vars(gold) | page_of(request, paging, gold.items)


@router.get("/campaigns/{campaign_id}/disputes", response=Page[DisputedItem])
def list_disputes(request: HttpRequest, campaign_id: int, paging: Query[Paging]) -> Any:
    """For curators. The phrases that only some of an item's annotators chose or joined."""
    campaign = fetch(request, Campaign, campaign_id, Role.CURATOR)
    disputed = disputes_in(campaign, visible_items(campaign, signed_in(request)))
    return page_of(request, paging, list(disputed), opinions_in_order)


@router.post("/campaigns/{campaign_id}/items/{item_id}/rulings", response={204: None})
def rule_on_dispute(request: HttpRequest, campaign_id: int, item_id: int, body: RulingIn) -> Any:
    """For curators. A ruling outranks the merge rule, and edits nobody's work."""
    campaign, user = fetch(request, Campaign, campaign_id, Role.CURATOR), signed_in(request)
    item = fetch(request, visible_items(campaign, user), item_id, Role.CURATOR)
    rule_on(item, body.phrase, body.keep, user, body.joined_to)
    return NO_CONTENT


@router.post("/campaigns/{campaign_id}/freeze", response={201: GoldSourceOut})
def freeze_gold(request: HttpRequest, campaign_id: int, body: FreezeIn) -> Any:
    """For curators. Copies the campaign's merged gold into a version that never changes."""
    campaign = fetch(request, Campaign, campaign_id, Role.CURATOR)
    version = freeze(campaign, user=signed_in(request), **cleaned(FreezeForm(body.dict())))
    return Status(201, {"source": f"version:{version.pk}", "name": version.name})

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from annotation.campaigns import create_campaign, set_open
from annotation.claims import offer_again
from annotation.forms import DocumentCampaignForm, MemberCampaignForm, NewCampaignForm
from annotation.models import Campaign, ItemKind, MergeRule
from annotation.opinions import agreement_in
from common.errors import InputError
from corpus.access import fetch, signed_in
from corpus.models import Collection, Role, User
from kpsite.api.conventions import Id, Input, Page, Paging, page_of
from kpsite.api.errors import cleaned

router = Router(tags=["Campaigns"])


def default_of(name: str) -> Any:
    return Campaign._meta.get_field(name).get_default()  # type: ignore[union-attr]


class CampaignOut(Schema):
    id: int
    name: str
    kind: ItemKind
    guidelines: str
    per_item: int
    rule: MergeRule
    is_open: bool
    created_at: datetime


class CampaignDetail(CampaignOut):
    item_count: int = Field(validation_alias="items.count")
    complete: int = Field(validation_alias="items.complete.count")
    stalled: int = Field(
        validation_alias="stalled_items.count",
        description="Items that too few annotators are left for, as when one has skipped it.",
    )


class CampaignIn(Input):
    """Over the members of `groups`, or else over documents, which `tag` and `search` narrow."""

    name: str
    annotators: list[str] = Field(description="User names.", max_length=1000)
    guidelines: str = ""
    per_item: int = default_of("per_item")
    unaided_percent: int = default_of("unaided_percent")
    claim_minutes: int = default_of("claim_minutes")
    size: int | None = Field(None, description="A random sample of so many items.")
    groups: list[Id] = []
    tag: str = ""
    search: str = ""


class CampaignState(Input):
    is_open: bool | None = None
    offer_again: bool = Field(False, description="Hand stalled items to those who skipped them.")


class ScoreOut(Schema):
    f1: float | None
    alpha: float | None
    items: int


@router.get("/collections/{collection_id}/campaigns", response=Page[CampaignOut])
def list_campaigns(request: HttpRequest, collection_id: int, paging: Query[Paging]) -> Any:
    collection = fetch(request, Collection, collection_id, Role.VIEWER)
    return page_of(request, paging, collection.campaigns.all())


@router.post("/collections/{collection_id}/campaigns", response={201: CampaignDetail})
def add_campaign(request: HttpRequest, collection_id: int, body: CampaignIn) -> Any:
    """For managers."""
    collection, user = fetch(request, Collection, collection_id, Role.MANAGER), signed_in(request)
    team = User.objects.filter(seats__collection=collection, is_active=True)
    ids = {each.username: each.pk for each in (user, *team)}
    if unknown := [name for name in body.annotators if name not in ids]:
        raise InputError(f"Nobody on this collection’s team is called “{unknown[0]}”.")
    sent = body.dict() | {"annotators": [ids[name] for name in body.annotators]}
    form_class = MemberCampaignForm if body.groups else DocumentCampaignForm
    values = cleaned(form := form_class(collection, user, data=sent))
    options = {name: values[name] for name in (*NewCampaignForm.Meta.fields, "size")}
    return Status(201, create_campaign(collection, user=user, **options, **form.chosen_items()))


@router.get("/campaigns/{campaign_id}", response=CampaignDetail)
def get_campaign(request: HttpRequest, campaign_id: int) -> Any:
    return fetch(request, Campaign, campaign_id, Role.VIEWER)


@router.patch("/campaigns/{campaign_id}", response=CampaignDetail)
def open_or_close_campaign(request: HttpRequest, campaign_id: int, body: CampaignState) -> Any:
    """For curators. Closing it lets its annotators see other labels again."""
    campaign = fetch(request, Campaign, campaign_id, Role.CURATOR)
    if body.is_open is not None:
        set_open(campaign, body.is_open)
    if body.offer_again:
        offer_again(campaign)
    return campaign


@router.get("/campaigns/{campaign_id}/agreement", response=ScoreOut)
def get_agreement(request: HttpRequest, campaign_id: int) -> Any:
    """For curators. Pairwise F1 and Krippendorff's alpha, over the items that you may see."""
    campaign = fetch(request, Campaign, campaign_id, Role.CURATOR)
    agreement = agreement_in(campaign, signed_in(request))
    return agreement.overall if agreement else {"f1": None, "alpha": None, "items": 0}

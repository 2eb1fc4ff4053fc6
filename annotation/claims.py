"""Handing out work. A claim holds one of an item's places until its annotator has been idle."""

from django.db import transaction
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.models import Annotation, Campaign, Item, Stage
from annotation.suggestions import prepare
from corpus.errors import InputError
from corpus.models import Collection, User

NEWEST_CAMPAIGNS = 5


def next_annotation(campaign: Campaign, user: User) -> Annotation | None:
    """What the user left unfinished, or else a new item. None when nothing is left for them."""
    if annotation := claim(campaign, user):
        show_suggestions(annotation)
    return annotation


def has_work_for(campaign: Campaign, user: User) -> bool:
    """Whether an item that the user has not dealt with still lacks annotators."""
    dealt_with = Annotation.objects.filter(item__campaign=campaign, user=user).exclude(
        stage=Stage.OPEN
    )
    unfinished = campaign.items.exclude(pk__in=campaign.items.complete().values("pk"))
    return (
        campaign.takes_work_from(user)
        and unfinished.exclude(pk__in=dealt_with.values("item")).exists()
    )


def awaiting(user: User, collection: Collection) -> list[Campaign]:
    """Those of the user's newest open campaigns in which they have work left."""
    own = user.campaigns.filter(collection=collection, is_open=True).order_by("-pk")
    return [campaign for campaign in own[:NEWEST_CAMPAIGNS] if has_work_for(campaign, user)]


@transaction.atomic
def claim(campaign: Campaign, user: User) -> Annotation | None:
    # One at a time, or two people could both see the last free place.
    campaign = Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)
    if not campaign.takes_work_from(user):
        raise InputError("This campaign is closed, or you are not one of its annotators.")
    own = Annotation.objects.filter(item__campaign=campaign, user=user).order_by("pk")
    started, free = own.filter(stage=Stage.OPEN), _with_a_free_place(campaign)
    annotation = (
        started.holding_a_place().first()
        or started.filter(item__in=free.filter(pk__in=started.values("item"))).first()
    )
    if not annotation:
        if not (item := free.exclude(pk__in=own.values("item")).order_by("pk").first()):
            return None
        annotation = Annotation(item=item, user=user, annotator=user.username, shown=[])
    annotation.claimed_until = campaign.claim_end()
    annotation.save(update_fields=["claimed_until"] if annotation.pk else None)
    return annotation


def _with_a_free_place(campaign: Campaign) -> QuerySet[Item]:
    holders = Annotation.objects.holding_a_place().filter(item=OuterRef("pk"))
    taken = Subquery(holders.values("item").annotate(count=Count("pk")).values("count"))
    return campaign.items.alias(taken=Coalesce(taken, 0)).filter(taken__lt=campaign.per_item)


def skips_that_stall(campaign: Campaign) -> QuerySet[Annotation]:
    return Annotation.objects.filter(
        item__in=campaign.stalled_items().values("pk"),
        stage=Stage.SKIPPED,
        user__in=campaign.able_annotators(),
    )


def offer_again(campaign: Campaign) -> int:
    """Hands stalled items once more to those who skipped them. Returns the number of skips."""
    return skips_that_stall(campaign).update(stage=Stage.OPEN, claimed_until=None)


def show_suggestions(annotation: Annotation) -> None:
    """Outside any transaction, since the methods take a moment. It is safe to call again."""
    prepare(annotation.item)
    if not annotation.shown and (page := annotation.unshown_page):
        annotation.note_shown(page)

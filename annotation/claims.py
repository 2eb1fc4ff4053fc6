"""Handing out work, and how far a campaign and each of its people has come.

A claim holds one of an item's places until its annotator has been idle.
"""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery, Sum, TextField
from django.db.models.functions import Coalesce

from annotation.models import Annotation, Campaign, Item, Stage
from annotation.suggestions import prepare
from common.errors import InputError
from corpus.models import Collection, User

NEWEST_CAMPAIGNS = 5

STALLED_LISTED = 10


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


@dataclass(frozen=True)
class Effort:
    user_id: int | None
    name: str
    finished: int = 0
    started: int = 0
    skipped: int = 0
    seconds: float = 0
    seconds_on_finished: float = 0

    @property
    def time(self) -> str:
        return duration(self.seconds)

    @property
    def time_an_item(self) -> str:
        return duration(self.seconds_on_finished / self.finished if self.finished else 0)


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s" if seconds else "–"


def efforts_in(campaign: Campaign) -> list[Effort]:
    is_finished = Q(stage=Stage.FINISHED)
    rows = (
        Annotation.objects.filter(item__campaign=campaign)
        .annotate(name=Coalesce("user__username", "annotator", output_field=TextField()))
        .values_list("user", "name")
        .annotate(
            finished=Count("pk", filter=is_finished),
            started=Count("pk", filter=Q(stage=Stage.OPEN)),
            skipped=Count("pk", filter=Q(stage=Stage.SKIPPED)),
            spent=Sum("seconds"),
            spent_on_finished=Sum("seconds", filter=is_finished, default=0),
        )
    )
    # By account: work that came with an archive bears the name that its annotator had there.
    efforts = {each: Effort(*each) for each in campaign.annotators.values_list("pk", "username")}
    efforts |= {row[:2]: Effort(*row) for row in rows}
    return sorted(efforts.values(), key=lambda effort: effort.name.casefold())


@dataclass(frozen=True)
class Stall:
    """Why an open campaign cannot be completed as it stands."""

    count: int
    skipped: list[tuple[Item, list[str]]]
    """The first few items that were skipped, each with those who did so."""
    unable: list[User]

    @property
    def has_stand_ins(self) -> bool:
        registered = User.objects.registered().filter(pk__in=[user.pk for user in self.unable])
        return registered.count() < len(self.unable)


def stall_in(campaign: Campaign) -> Stall | None:
    if not campaign.is_open or not (count := campaign.stalled_items().count()):
        return None
    skips = skips_that_stall(campaign)
    first = list(skips.order_by("item").values_list("item", flat=True).distinct()[:STALLED_LISTED])
    names = list(skips.filter(item__in=first).order_by("pk").values_list("item", "user__username"))
    items = campaign.items.filter(pk__in=first).defer("suggestion_pages").order_by("pk")
    return Stall(
        count,
        [(item, [name for pk, name in names if pk == item.pk]) for item in items],
        list(campaign.annotators.exclude(pk__in=campaign.able_annotators()).order_by("username")),
    )

"""How far a campaign, and each of its people, has come."""

from dataclasses import dataclass

from django.db.models import Count, Q, Sum, TextField
from django.db.models.functions import Coalesce

from annotation.claims import skips_that_stall
from annotation.models import Annotation, Campaign, Item, Stage
from corpus.models import User

STALLED_LISTED = 10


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

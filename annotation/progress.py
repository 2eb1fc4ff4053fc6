"""How far a campaign, and each of its people, has come."""

from dataclasses import dataclass

from django.db.models import Count, Q, Sum

from annotation.models import Annotation, Campaign, Stage


@dataclass(frozen=True)
class Effort:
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
        .values_list("annotator")
        .annotate(
            finished=Count("pk", filter=is_finished),
            started=Count("pk", filter=Q(stage=Stage.OPEN)),
            skipped=Count("pk", filter=Q(stage=Stage.SKIPPED)),
            spent=Sum("seconds"),
            spent_on_finished=Sum("seconds", filter=is_finished, default=0),
        )
    )
    efforts = {user.username: Effort(user.username) for user in campaign.annotators.all()}
    efforts |= {row[0]: Effort(*row) for row in rows}
    return sorted(efforts.values(), key=lambda effort: effort.name.casefold())

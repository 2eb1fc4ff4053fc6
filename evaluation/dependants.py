"""What a deletion does to the reports and the lessons that outlive it."""

from collections.abc import Iterator

from django.db.models import Model, Q

from annotation.models import Campaign, GoldVersion
from common.components import counted
from common.human_work import Dependant
from corpus.models import Document
from evaluation.models import Lesson, Report, ReportItem, Upload
from extraction.models import Run
from groups.models import Group

LEFT_OUT = "scoring again would leave it out"


def dependants_of(doomed: Model) -> Iterator[Dependant]:
    match doomed:
        case Document():
            authors = doomed.authorships.owned().values("person")
            items = ReportItem.objects.filter(Q(document=doomed) | Q(person__in=authors))
            live = items.exclude(report__gold__startswith="version:")
            yield from _reports(live.values("report").order_by().distinct().count(), LEFT_OUT)
        case Group():
            derived = ReportItem.objects.filter(group=doomed, report__gold__startswith="groups:")
            yield from _reports(derived.values("report").order_by().distinct().count(), LEFT_OUT)
        case Run():
            yield from _scored_in(doomed.collection_id, f"run:{doomed.pk}")
            if Lesson.objects.filter(run=doomed).exists():
                yield Dependant("It holds a model that was learned from gold.", False)
            if Lesson.objects.filter(previous_run=doomed, run__is_default=True).exists():
                yield Dependant("Rolling back the learned model could not return to it.", False)
        case Upload():
            yield from _scored_in(doomed.collection_id, doomed.choice)
        case GoldVersion():
            yield from _made_from(doomed.collection_id, f"version:{doomed.pk}")
        case Campaign():
            yield from _made_from(doomed.collection_id, f"campaign:{doomed.pk}")
            if count := doomed.lessons.count():
                yield Dependant(f"It has learned {counted(count, 'time')}; those pages go.", False)


def _reports(count: int, effect: str) -> Iterator[Dependant]:
    if count:
        text = f"It is used in {counted(count, 'report')}. The figures stay, but {effect}."
        yield Dependant(text, False)


def _scored_in(collection_id: int, choice: str) -> Iterator[Dependant]:
    reports = Report.objects.filter(collection=collection_id).only("contestants")
    return _reports(sum(choice in each.choices for each in reports), "it cannot be scored again")


def _made_from(collection_id: int, gold: str) -> Iterator[Dependant]:
    on_it = {"collection": collection_id, "gold": gold}
    yield from _reports(Report.objects.filter(**on_it).count(), "it cannot be scored again")
    if Lesson.objects.filter(**on_it, campaign=None).exclude(run=None, tuning=None).exists():
        yield Dependant(
            "A model was learned from it. It stays, but cannot be learned again after an upgrade.",
            False,
        )

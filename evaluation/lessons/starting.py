"""Lessons that a manager starts, and those that a campaign's progress does."""

from django.db import transaction

from annotation.models import Campaign, Item
from corpus.jobs.control import start_job
from corpus.models import Collection, User
from evaluation.gold.sources import GoldSource, source_in
from evaluation.learning.judging import FEWEST_ITEMS
from evaluation.lessons.adoption import is_in_use
from evaluation.lessons.teaching import teach
from evaluation.models import Lesson
from evaluation.reports.starting import awaited_jobs

LEARNING_JOB = "learning"
# A campaign learns again each time its finished work has grown by this factor.
GROWTH = 1.5


@transaction.atomic
def start_lesson(
    collection: Collection,
    gold: str = "",
    *,
    split: str = "",
    campaign: Campaign | None = None,
    user: User | None = None,
) -> Lesson:
    """What is learned is adopted if, and only if, it proves better than what is in use."""
    source = source_in(collection, gold, split)
    return queue_lesson(collection, source, split, campaign, user)


def queue_lesson(
    collection: Collection,
    source: GoldSource,
    split: str,
    campaign: Campaign | None,
    user: User | None,
    repeats: Lesson | None = None,
) -> Lesson:
    lesson = collection.lessons.create(
        gold=source.choice,
        gold_label=source.label,
        member_kind=source.member_kind,
        split=split,
        campaign=campaign,
        created_by=user,
        repeats=repeats,
    )
    lesson.job = start_job(
        collection,
        str(lesson),
        teach,
        {"lesson": lesson.pk},
        key=LEARNING_JOB,
        after=awaited_jobs(source.member_kind),
        link=lesson.get_absolute_url(),
        user=user,
    )
    lesson.save(update_fields=["job"])
    return lesson


def on_item_finished(item: Item) -> None:
    if (campaign := item.campaign) and is_due(campaign, of_members=item.peers_id is not None):
        start_lesson(campaign.collection, f"campaign:{campaign.pk}", campaign=campaign)


def is_due(campaign: Campaign, of_members: bool) -> bool:
    last = campaign.lessons.select_related("job").first()
    if campaign.lessons.filter(is_rolled_back=True).exists() or (last and last.is_running):
        return False
    if campaign.items.complete().count() < max(FEWEST_ITEMS, GROWTH * last.offered if last else 0):
        return False
    # A tuning changes every profile too, so a manager must have adopted the first.
    tuned = campaign.collection.lessons.exclude(tuning=None).select_related("tuning")
    return not of_members or any(map(is_in_use, tuned))

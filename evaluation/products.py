"""The lessons that start by themselves: as a campaign's finished work grows, and when the shipped
model that a learned one corrects is replaced.
"""

import logging
from collections.abc import Sequence

from annotation.judgements import FINISHED_ITEMS
from annotation.models import Campaign, Item
from corpus.models import Collection
from corpus.pipeline import SHIPPED_MODELS, Immediate
from evaluation.gold import sources_in
from evaluation.learners.trials import FEWEST_ITEMS
from evaluation.learning import is_in_use, is_outdated, queue_lesson, retune, start_lesson
from evaluation.models import Lesson
from extraction.recipes import can_run
from extraction.results import DISPLACED_RUNS
from groups.learning import active_tuning

logger = logging.getLogger(__name__)
# A campaign learns again each time its finished work has grown by this factor.
GROWTH = 1.5


def learn_from_finished(collection: Collection, items: Sequence[Item]) -> None:
    for item in items:
        if (campaign := item.campaign) and is_due(campaign, of_members=item.peers_id is not None):
            start_lesson(collection, f"campaign:{campaign.pk}", campaign=campaign)


def is_due(campaign: Campaign, of_members: bool) -> bool:
    last = campaign.lessons.select_related("job").first()
    if campaign.lessons.filter(is_rolled_back=True).exists() or (last and last.is_running):
        return False
    if campaign.items.complete().count() < max(FEWEST_ITEMS, GROWTH * last.offered if last else 0):
        return False
    # A tuning changes every profile too, so a manager must have adopted the first.
    tuned = campaign.collection.lessons.exclude(tuning=None).select_related("tuning")
    return not of_members or any(map(is_in_use, tuned))


def replace_displaced(collection: Collection, run_ids: Sequence[int]) -> None:
    if lesson := collection.lessons.filter(run__in=run_ids).order_by("pk").first():
        learn_again(lesson, None)


def replace_outdated(collection: Collection, _: Sequence[None]) -> None:
    """The campaigns' suggesting runs, and the collection's tuning."""
    lessons = collection.lessons.order_by("pk")
    for campaign in collection.campaigns.select_related("suggesting_run"):
        if (run := campaign.suggesting_run) and not can_run(run):
            Campaign.objects.filter(pk=campaign.pk).update(suggesting_run=None)
            if lesson := lessons.filter(run=run).first():
                learn_again(lesson, campaign)
    if (tuning := active_tuning(collection)) and tuning.model_version:
        # Later tunings carry a model over, so the first to have it is the one that learned it.
        lesson = lessons.filter(tuning__model_version=tuning.model_version).first()
        # Unlike a ranker, this model still runs, so it stays if it cannot be learned again.
        if lesson and is_outdated(lesson) and lesson.gold in sources_in(collection):
            taught = {} if tuning.alpha is None else tuning.learned_from
            retune(collection, "After an upgrade", None, model=None, learned_from=taught)
            learn_again(lesson, lesson.campaign)


def learn_again(lesson: Lesson, campaign: Campaign | None) -> None:
    if not (source := sources_in(lesson.collection).get(lesson.gold)):
        logger.warning("“%s” cannot be repeated, since that gold is gone.", lesson)
        return
    queue_lesson(lesson.collection, source, lesson.split, campaign, lesson.created_by, lesson)


PRODUCTS = [
    Immediate(needs=[FINISHED_ITEMS], build=learn_from_finished),
    Immediate(needs=[DISPLACED_RUNS], build=replace_displaced),
    Immediate(needs=[SHIPPED_MODELS], build=replace_outdated),
]

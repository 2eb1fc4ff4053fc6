"""The lessons that start by themselves: as a campaign's finished work grows, and when the shipped
model that a learned one corrects is replaced.
"""

import logging

from annotation.models import Campaign, Item
from corpus.models import Collection
from evaluation.gold import sources_in
from evaluation.learners.trials import FEWEST_ITEMS
from evaluation.learning import can_run, is_in_use, is_outdated, queue_lesson, retune, start_lesson
from evaluation.models import Lesson
from groups.learning import active_tuning

# A campaign learns again each time its finished work has grown by this factor.
GROWTH = 1.5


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


logger = logging.getLogger(__name__)


def on_models_checked(collection: Collection, displaced_run: int | None) -> None:
    lessons = collection.lessons.order_by("pk")
    if displaced_run and (lesson := lessons.filter(run=displaced_run).first()):
        learn_again(lesson, None)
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

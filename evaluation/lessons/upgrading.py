"""A learned model corrects one shipped model. When that is replaced, its lesson is taken again."""

import logging

from annotation.models import Campaign
from corpus.models import Collection
from evaluation.gold.sources import sources_in
from evaluation.lessons.adoption import can_run, is_outdated, retune
from evaluation.lessons.starting import queue_lesson
from evaluation.models import Lesson
from groups.store.tuning import active_tuning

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

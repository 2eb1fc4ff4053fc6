"""Keeping analyses, the automatic runs and the default run up with the documents."""

import logging

from django.db import transaction
from django.db.models import Q
from django.urls import reverse

from common.errors import InputError
from corpus import events
from corpus.documents import IMPORT_JOB
from corpus.jobs.control import start_job
from corpus.jobs.steps import Step
from corpus.models import Collection, Document, Job, State
from extraction.methods import DEFAULT_METHOD, METHODS
from extraction.models import Result, Run, StoredAnalysis
from extraction.recipes import extractor_of
from extraction.results import analyse_the_rest, analysis_recipe, count_phrases, ranking_step

logger = logging.getLogger(__name__)
EXTRACTION_JOB = "extraction"
AUTOMATIC = {DEFAULT_METHOD: {}, "rva": {"top": "auto"}}


def refresh(collection: Collection) -> Job:
    return start_job(
        collection,
        "Find keyphrases",
        plan,
        key=EXTRACTION_JOB,
        after=[IMPORT_JOB],
        link=reverse("documents", args=[collection.pk]),
    )


def extraction_job(collection: Collection) -> Job | None:
    """The one at work, or else the last, if it finished but failed on some documents."""
    jobs = collection.jobs.filter(key=EXTRACTION_JOB)
    if active := jobs.active().last():
        return active
    return last if (last := jobs.first()) and last.state == State.DONE and last.failed else None


def on_documents_changed(collection: Collection, document_ids: list[int]) -> None:
    refresh(collection)


def on_document_typed(document: Document) -> None:
    """Whoever typed it should not have to wait for a long job that is under way."""
    collection = document.collection
    busy = collection.jobs.active().filter(key__in=[IMPORT_JOB, EXTRACTION_JOB])
    if busy.exclude(served_at=None).exists():
        start_job(collection, "Find keyphrases of a new text", plan, {"only": [document.pk]})


def catch_up() -> None:
    """After an upgrade, make again what an older model or analysis made."""
    for collection in Collection.objects.all():
        catch_up_with(collection)


@transaction.atomic
def catch_up_with(collection: Collection) -> None:
    before = Run.objects.default_of(collection)
    analyses = StoredAnalysis.objects.filter(document__collection=collection)
    stale = analyses.exclude(recipe=analysis_recipe(collection))
    if default_is_behind(collection) or stale.exists():
        refresh(collection)
    gave_way = before != Run.objects.default_of(collection)
    events.models_checked.send(collection, before.pk if before and gave_way else None)


def default_is_behind(collection: Collection) -> bool:
    """A learned model that this version cannot run keeps its results, but gives way."""
    if not (run := Run.objects.default_of(collection)):
        return False
    try:
        return run.results.exclude(recipe=extractor_of(run).recipe).exists()
    except InputError as error:
        logger.warning("“%s” is no longer the default of “%s”. %s", run, collection, error)
        collection.runs.update(is_default=False)
        shipped = collection.runs.filter(method=DEFAULT_METHOD, is_automatic=True)
        shipped.update(is_default=True)
        # Making its results again also rebuilds the phrase pages from them.
        Result.objects.filter(run__in=shipped).update(recipe="")
        return True


def following_runs(collection: Collection) -> list[Run]:
    for method, settings in AUTOMATIC.items():
        fields = {"name": METHODS[method].label, "settings": settings}
        is_default = method == DEFAULT_METHOD and not Run.objects.default_of(collection)
        collection.runs.get_or_create(
            method=method, is_automatic=True, defaults=fields | {"is_default": is_default}
        )
    return list(collection.runs.filter(Q(is_automatic=True) | Q(is_default=True)))


def plan(job: Job, _: list[None]) -> list[Step]:
    """What people look at first is done first."""
    documents = job.collection.documents.all()
    runs = following_runs(job.collection)
    if "only" in job.params:
        return [ranking_step(run, documents.filter(pk__in=job.params["only"])) for run in runs]
    Run.objects.filter(pk__in=[run.pk for run in runs]).update(job=job)
    default, *others = (ranking_step(run, documents) for run in runs)
    return [default, Step(count_phrases), Step(analyse_the_rest), Step(announce), *others]


def announce(job: Job, _: list[None]) -> None:
    events.documents_analysed.send(job.collection)

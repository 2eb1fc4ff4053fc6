"""What is derived from each document's text. `corpus.pipeline` builds it."""

import logging
from collections.abc import Iterator, Sequence

from corpus.jobs.control import start_job
from corpus.jobs.steps import Step, step
from corpus.models import Collection, Document, Job
from corpus.pipeline import (
    DOCUMENTS,
    IMPORT_JOB,
    SHIPPED_MODELS,
    STOP_PHRASES,
    TYPED_TEXTS,
    Immediate,
    Product,
    changed,
    logged,
    rebuild,
)
from extraction.methods import DEFAULT_METHOD
from extraction.models import Run
from extraction.ranker.analysis import ANALYSIS_VERSION
from extraction.recipes import batch_size_for, can_run
from extraction.results import (
    DISPLACED_RUNS,
    KEYPHRASES,
    OTHER_RUNS,
    analyse_documents,
    count_phrases,
    indexing_steps,
    miscounted_phrases,
    ranking_step,
    unanalysed,
)
from extraction.runs import add_automatic_runs, is_following
from extraction.search import index_documents
from extraction.stop_phrases import apply_stop_phrases, unapplied_stop_phrases

logger = logging.getLogger(__name__)


def outdated_by_stop_phrases(collection: Collection) -> list[Step]:
    return [Step(apply_stop_phrases)] if unapplied_stop_phrases(collection).phrases else []


def outdated_default_results(collection: Collection) -> list[Step]:
    add_automatic_runs(collection)
    run = collection.runs.get(is_default=True)
    return [*indexing_steps(run), ranking_step(run, collection.documents.all())]


def outdated_phrases(collection: Collection) -> list[Step]:
    return [Step(count_phrases, miscounted_phrases(collection))]


def outdated_analyses(collection: Collection) -> list[Step]:
    """The ranker's run has analysed, on its way, the documents that it came to."""
    ids = list(unanalysed(collection.documents.all()).values_list("pk", flat=True))
    size = batch_size_for(Document.objects.filter(pk__in=ids[:20]))
    return [Step(analyse_documents, ids, size, Document)]


def outdated_other_results(collection: Collection) -> Iterator[Step]:
    for run in collection.runs.filter(is_default=False).select_related("job"):
        yield from indexing_steps(run)
        if is_following(run):
            yield ranking_step(run, collection.documents.all())


def hurry_typed_texts(collection: Collection, document_ids: Sequence[int]) -> None:
    """Whoever typed one should not have to wait for a long job that is under way."""
    busy = collection.jobs.active().filter(key__in=[IMPORT_JOB, KEYPHRASES, OTHER_RUNS])
    if busy.exclude(served_at=None).exists():
        params = {"only": list(document_ids)}
        start_job(collection, "Find keyphrases of a new text", rank_typed_texts, params)


@step("runs.rank_typed")
def rank_typed_texts(job: Job, _: list[None]) -> list[Step]:
    add_automatic_runs(job.collection)
    runs = [run for run in job.collection.runs.all() if run.is_default or run.is_automatic]
    documents = job.collection.documents.filter(pk__in=job.params["only"])
    return [ranking_step(run, documents) for run in runs]


def check_default_run(collection: Collection, _: Sequence[None]) -> None:
    """A learned model that this version cannot run keeps its results, but gives way."""
    if (run := Run.objects.default_of(collection)) and not can_run(run):
        logger.warning("“%s” is outdated, and no longer the default of “%s”.", run, collection)
        collection.runs.update(is_default=False)
        collection.runs.filter(method=DEFAULT_METHOD, is_automatic=True).update(is_default=True)
        rebuild(collection, KEYPHRASES)
        changed(collection, DISPLACED_RUNS, [run.pk])


def has_texts_or_runs(collection: Collection) -> bool:
    return collection.documents.exists() or collection.runs.exists()


PRODUCTS = [
    # A group that follows a search must never miss a document.
    Immediate(needs=[DOCUMENTS], build=lambda collection, ids: index_documents(ids)),
    Immediate(needs=[TYPED_TEXTS], build=hurry_typed_texts),
    Immediate(needs=[SHIPPED_MODELS], build=check_default_run),
    logged(STOP_PHRASES),
    Product(
        name=KEYPHRASES,
        needs=[DOCUMENTS, STOP_PHRASES],
        stages=[
            outdated_by_stop_phrases,
            outdated_default_results,
            outdated_phrases,
            outdated_analyses,
        ],
        title="Find keyphrases",
        page="documents",
        notice="Keyphrases, and the profiles and comparisons made from them,",
        version=lambda: ANALYSIS_VERSION,
        is_wanted=has_texts_or_runs,
    ),
    Product(
        name=OTHER_RUNS,
        needs=[KEYPHRASES],
        stages=[outdated_other_results],
        title="Update the other methods' keyphrases",
        page="runs",
        notice="The keyphrases of other methods than the default",
        is_wanted=has_texts_or_runs,
    ),
]

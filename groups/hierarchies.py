"""When a collection's word vectors and hierarchy network are learned, which only a worker does."""

import random
from collections.abc import Iterator
from contextlib import nullcontext

from django.db import transaction
from django.utils import timezone

from common.batches import in_batches
from common.errors import InputError
from common.storage import local_copy
from corpus.jobs.steps import report_progress, step
from corpus.models import Collection, Job, State
from corpus.pipeline import changed
from extraction.ranker.analysis import Analysis
from extraction.results import stored_analyses
from groups.hierarchy.model import HierarchyModel
from groups.hierarchy.taxonomy import Taxonomy
from groups.knowledge import HIERARCHY, HIERARCHY_ASKED, Knowledge, NotReady, save_artefact
from groups.members import summaries_of
from groups.models import Hierarchy

FEWEST_DOCUMENTS = 20
# Training takes a minute, and moves every hScore a little, so small changes do not set it going.
GROWTH_BEFORE_RETRAINING = 0.2
DOCUMENTS_A_QUERY = 100


def ask_for_hierarchy(collection: Collection) -> None:
    """Its row says that it is wanted, so only the first to ask sets anything going."""
    if Hierarchy.objects.filter(collection=collection).exists():
        return
    with transaction.atomic():
        Hierarchy.objects.get_or_create(collection=collection)
        changed(collection, HIERARCHY_ASKED)


def not_learned(collection: Collection) -> NotReady:
    is_small = collection.documents.all()[:FEWEST_DOCUMENTS].count() < FEWEST_DOCUMENTS
    reason = f" That takes at least {FEWEST_DOCUMENTS} documents." if is_small else ""
    return NotReady(f"This method needs the hierarchy, which has not been learned yet.{reason}")


def is_due(collection: Collection) -> bool:
    """Only once there is a group, or someone has asked for it."""
    if not (collection.groups.exists() or Hierarchy.objects.filter(collection=collection).exists()):
        return False
    now, then = summaries_of(collection).count(), documents_last_tried(collection)
    return now >= FEWEST_DOCUMENTS and abs(now - then) > GROWTH_BEFORE_RETRAINING * then


def documents_last_tried(collection: Collection) -> int:
    """0 if the model that came of it cannot be read since an upgrade."""
    last = Hierarchy.objects.filter(collection=collection).defer("topics").first()
    if not last:
        return 0
    gave_a_model = not last.notice and (not last.job or last.job.state == State.DONE)
    is_lost = gave_a_model and HIERARCHY not in Knowledge(collection).artefacts
    return 0 if is_lost else last.documents


def shuffled_analyses(collection: Collection, ids: list[int], seed: int) -> Iterator[Analysis]:
    """Training stops reading a large collection early, so it must not read the oldest first."""
    for batch in in_batches(random.Random(seed).sample(ids, len(ids)), DOCUMENTS_A_QUERY):
        documents = collection.documents.filter(pk__in=batch)
        yield from (analysis for _, analysis in list(stored_analyses(collection, documents)))


def trained_model(job: Job, inputs: Hierarchy, ids: list[int]) -> HierarchyModel:
    from groups.hierarchy.training import Sample, train_hierarchy

    with local_copy(inputs.vectors_file) if inputs.vectors_file else nullcontext() as vectors:
        return train_hierarchy(
            Sample.of(shuffled_analyses(job.collection, ids, inputs.seed)),
            taxonomy=Taxonomy(**inputs.topics) if inputs.topics else None,
            vectors_file=vectors,
            seed=inputs.seed,
            progress=lambda share: report_progress(job, round(100 * share), 100),
        )


@step("hierarchy.train", slow=True)
def train(job: Job, _: list[None]) -> None:
    """If the inputs cannot be learned from, the page says why, and the last model stays in use."""
    collection = job.collection
    outcome = Hierarchy.objects.filter(collection=collection)
    # An earlier job may have done it since this one was queued.
    if not (outcome.filter(job=job).exists() or is_due(collection)):
        return
    ids = list(summaries_of(collection).order_by("pk").values_list("pk", flat=True))
    attempt = {"job": job, "documents": len(ids)}
    inputs, _created = Hierarchy.objects.update_or_create(collection=collection, defaults=attempt)
    try:
        model = trained_model(job, inputs, ids)
    except InputError as error:
        outcome.update(notice=str(error))
        # A collection that is too small is no failure, unless somebody asked for the training.
        if job.created_by:
            raise
        return
    save_artefact(collection, HIERARCHY, model.to_bytes(), model.version)
    sources = {"topics": inputs.topics_name, "vectors": inputs.vectors_name}
    outcome.update(notice="", trained_at=timezone.now(), trained_from=sources)

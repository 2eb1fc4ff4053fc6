"""Training a collection's word vectors and hierarchy network, which only a worker does."""

import random
from collections.abc import Iterator
from contextlib import nullcontext

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from corpus.batches import in_batches
from corpus.errors import InputError
from corpus.files import local_copy
from corpus.jobs.control import start_job
from corpus.jobs.steps import report_progress, slow
from corpus.models import Collection, Job, State, User
from extraction.engine.analysis import Analysis
from extraction.runs.analyses import stored_analyses
from groups.hierarchy.model import HierarchyModel
from groups.hierarchy.taxonomy import Taxonomy
from groups.models import Hierarchy
from groups.store.artefacts import save_artefact
from groups.store.background import HIERARCHY, Knowledge
from groups.store.group_refresh import refresh_groups
from groups.store.members import summaries_of

HIERARCHY_JOB = "hierarchy"
FEWEST_DOCUMENTS = 20
# Training takes a minute, and moves every hScore a little, so small changes do not set it going.
GROWTH_BEFORE_RETRAINING = 0.2
DOCUMENTS_A_QUERY = 100


@transaction.atomic
def start_training(collection: Collection, user: User | None = None) -> Job:
    link = reverse("hierarchy", args=[collection.pk])
    job = start_job(
        collection, "Learn the hierarchy", train, key=HIERARCHY_JOB, link=link, user=user
    )
    fields = {"job": job, "documents": summaries_of(collection).count()}
    Hierarchy.objects.update_or_create(collection=collection, defaults=fields)
    return job


def train_if_due(collection: Collection) -> None:
    if collection.groups.exists() or collection.people.listed().exists():
        now, then = summaries_of(collection).count(), documents_last_tried(collection)
        if now >= FEWEST_DOCUMENTS and abs(now - then) > GROWTH_BEFORE_RETRAINING * then:
            start_training(collection)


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


@slow
def train(job: Job, _: list[None]) -> None:
    """If the inputs cannot be learned from, the page says why, and the last model stays in use."""
    collection = job.collection
    inputs = Hierarchy.objects.get(collection=collection)
    ids = list(summaries_of(collection).order_by("pk").values_list("pk", flat=True))
    outcome = Hierarchy.objects.filter(collection=collection)
    try:
        model = trained_model(job, inputs, ids)
    except InputError as error:
        outcome.update(documents=len(ids), notice=str(error))
        # A collection that is too small is no failure, unless somebody asked for the training.
        if job.created_by:
            raise
        return
    save_artefact(collection, HIERARCHY, model.to_bytes(), model.version)
    sources = {"topics": inputs.topics_name, "vectors": inputs.vectors_name}
    outcome.update(documents=len(ids), notice="", trained_at=timezone.now(), trained_from=sources)
    refresh_groups(collection)

"""Training a collection's word vectors and hierarchy network, which only a worker does."""

import random
from collections.abc import Iterator
from contextlib import nullcontext

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from corpus.errors import InputError
from corpus.files import local_copy
from corpus.jobs.control import start_job
from corpus.jobs.steps import report_progress
from corpus.models import Collection, Job, User
from extraction.engine.analysis import Analysis
from extraction.runs.analyses import stored_analyses
from groups.hierarchy.model import HierarchyModel
from groups.hierarchy.taxonomy import Taxonomy
from groups.models import Hierarchy
from groups.store.artefacts import save_artefact
from groups.store.background import HIERARCHY, Knowledge
from groups.store.group_refresh import refresh_groups
from groups.store.members import summaries_with_text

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
    Hierarchy.objects.update_or_create(collection=collection, defaults={"job": job})
    return job


def train_if_due(collection: Collection) -> None:
    knowledge = Knowledge(collection)
    if not knowledge.is_ready or collection.jobs.active().filter(key=HIERARCHY_JOB).exists():
        return
    if not (collection.groups.exists() or collection.people.listed().exists()):
        return
    last = Hierarchy.objects.filter(collection=collection).defer("topics").first()
    now = summaries_with_text().filter(collection=collection).count()
    # An upgrade can make a model unreadable.
    then = last.documents if last and (last.notice or HIERARCHY in knowledge.artefacts) else 0
    if now >= FEWEST_DOCUMENTS and abs(now - then) > GROWTH_BEFORE_RETRAINING * then:
        start_training(collection)


def shuffled_analyses(collection: Collection, ids: list[int], seed: int) -> Iterator[Analysis]:
    """Training stops reading a large collection early, so it must not read the oldest first."""
    ids = random.Random(seed).sample(ids, len(ids))
    for start in range(0, len(ids), DOCUMENTS_A_QUERY):
        documents = collection.documents.filter(pk__in=ids[start : start + DOCUMENTS_A_QUERY])
        yield from (analysis for _, analysis in list(stored_analyses(collection, documents)))


def trained_model(job: Job, inputs: Hierarchy, ids: list[int]) -> HierarchyModel:
    from groups.hierarchy.training import train_hierarchy

    with local_copy(inputs.vectors_file) if inputs.vectors_file else nullcontext() as vectors:
        return train_hierarchy(
            shuffled_analyses(job.collection, ids, inputs.seed),
            taxonomy=Taxonomy(**inputs.topics) if inputs.topics else None,
            vectors_file=vectors,
            seed=inputs.seed,
            progress=lambda share: report_progress(job, round(100 * share), 100),
        )


def train(job: Job, _: list[None]) -> None:
    """If the inputs cannot be learned from, the page says why, and the last model stays in use."""
    collection = job.collection
    inputs = Hierarchy.objects.get(collection=collection)
    summaries = summaries_with_text().filter(collection=collection)
    ids = list(summaries.order_by("pk").values_list("pk", flat=True))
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

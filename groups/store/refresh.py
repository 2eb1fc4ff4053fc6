"""The job that follows a collection's documents and people, and sets the other two going."""

from django.db.models import Q
from django.urls import reverse

from corpus.documents import IMPORT_JOB
from corpus.jobs.control import start_job
from corpus.jobs.steps import Step
from corpus.models import Collection, Job
from extraction.runs.refresh import EXTRACTION_JOB
from extraction.runs.refresh import refresh as refresh_extraction
from groups.models import Kind
from groups.store.background import Knowledge
from groups.store.counting import counting_steps
from groups.store.group_refresh import GROUPS_JOB, ranking_steps, refresh_groups
from groups.store.scope import Scope
from groups.store.summaries import summary_step
from groups.store.training import HIERARCHY_JOB, train_if_due

__all__ = ["GROUPS_JOB", "HIERARCHY_JOB", "PEERS_JOB", "pending_job", "refresh_peers"]

PEERS_JOB = "peers"


def refresh_peers(collection: Collection) -> Job:
    link = reverse("groups", args=[collection.pk])
    title = "Find what sets members apart"
    return start_job(collection, title, plan, key=PEERS_JOB, after=[IMPORT_JOB], link=link)


def on_people_changed(collection: Collection) -> None:
    # Until then, the end of the documents' analysis starts the job.
    if Knowledge(collection).is_ready:
        refresh_peers(collection)


def plan(job: Job, _: list[None]) -> list[Step]:
    return [summary_step(job.collection), Step(count)]


def count(job: Job, _: list[None]) -> list[Step]:
    statistics, everyone = counting_steps(job.collection)
    return [statistics, Step(start_groups), everyone, Step(rank_directory)]


def start_groups(job: Job, _: list[None]) -> None:
    if job.collection.groups.exists():
        refresh_groups(job.collection)


def rank_directory(job: Job, _: list[None]) -> list[Step]:
    return [*ranking_steps(Scope(job.collection, Kind.PERSON), None), Step(start_hierarchy)]


def start_hierarchy(job: Job, _: list[None]) -> None:
    train_if_due(job.collection)


def pending_job(scope: Scope) -> Job | None:
    """The job that results are waiting for. After an upgrade, a member's visit starts it."""
    if scope.public:
        return None
    collection = scope.collection
    ours = Q(key=PEERS_JOB) | Q(key__startswith=GROUPS_JOB)
    earlier = Q(key__in=[IMPORT_JOB, EXTRACTION_JOB])
    is_ready = scope.knowledge.is_ready
    jobs = collection.jobs.filter(ours if is_ready else ours | earlier)
    if job := jobs.active().first():
        return job
    if (last := jobs.exclude(key=IMPORT_JOB).first()) and last.can_retry:
        return last
    if not is_ready and collection.documents.exists():
        return refresh_extraction(collection)
    return None

"""The jobs that keep summaries, counts, groups, rankings and the hierarchy up to date.

Each analysed document is summarised once, and ranking among peers reads nothing else. Only a
worker trains the hierarchy.
"""

import random
from collections.abc import Iterator, Mapping
from contextlib import nullcontext

import numpy as np
from django.db import transaction
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from common.batches import in_batches
from common.caches import Cache
from common.errors import InputError
from common.storage import local_copy
from corpus.jobs.control import start_job
from corpus.jobs.steps import Step, report_progress, step
from corpus.models import Collection, Document, Job, State, User
from corpus.pipeline import IMPORT_JOB
from extraction.ranker.analysis import ANALYSIS_VERSION, Analysis
from extraction.recipes import batch_size_for, lacking, recipe_of, stop_phrases_of, unchanged
from extraction.results import KEYPHRASES, analysis_recipe, stored_analyses
from groups.hierarchy.model import HierarchyModel
from groups.hierarchy.taxonomy import Taxonomy
from groups.knowledge import HIERARCHY, STATISTICS, Knowledge, artefacts_of, loaded, save_artefact
from groups.members import Scope, marks_of, stream_members, summaries_of
from groups.membership import follow_rule
from groups.models import Group, Hierarchy, Kind, StoredSummary
from groups.overviews import store_themes
from groups.peer_sets import everyone, group_peers, index_name, members_recipe, peers_name
from groups.peers.counts import CollectionStatistics, PeerIndex, Peers
from groups.peers.summary import SUMMARY_VERSION, Summary, summarise
from groups.rankings import store_rankings, stored_settings, unranked

PEERS_JOB = "peers"


def refresh_peers(collection: Collection) -> Job:
    link = reverse("groups", args=[collection.pk])
    title = "Find what sets members apart"
    return start_job(collection, title, plan_peers, key=PEERS_JOB, after=[IMPORT_JOB], link=link)


def on_people_changed(collection: Collection) -> None:
    # Until then, the end of the documents' analysis starts the job.
    if Knowledge(collection).is_ready:
        refresh_peers(collection)


@step("peers.plan")
def plan_peers(job: Job, _: list[None]) -> list[Step]:
    return [summary_step(job.collection), Step(count)]


@step("peers.plan_counts")
def count(job: Job, _: list[None]) -> list[Step]:
    statistics, everyone = counting_steps(job.collection)
    return [statistics, Step(start_groups), everyone, Step(rank_directory)]


@step("peers.start_groups")
def start_groups(job: Job, _: list[None]) -> None:
    if job.collection.groups.exists():
        refresh_groups(job.collection)


@step("peers.plan_directory")
def rank_directory(job: Job, _: list[None]) -> list[Step]:
    return [*ranking_steps(Scope(job.collection, Kind.PERSON), None), Step(start_hierarchy)]


@step("peers.start_hierarchy")
def start_hierarchy(job: Job, _: list[None]) -> None:
    train_if_due(job.collection)


def pending_job(scope: Scope) -> Job | None:
    """The job that results are waiting for."""
    if scope.public:
        return None
    collection = scope.collection
    ours = Q(key=PEERS_JOB) | Q(key__startswith=GROUPS_JOB)
    earlier = Q(key__in=[IMPORT_JOB, KEYPHRASES])
    is_ready = scope.knowledge.is_ready
    jobs = collection.jobs.filter(ours if is_ready else ours | earlier)
    if job := jobs.active().first():
        return job
    if (last := jobs.exclude(key=IMPORT_JOB).first()) and last.can_retry:
        return last
    return None


# 40 bits: the database can add up the marks of millions of documents.
MARK_DIGITS = 10
UPDATED_FIELDS = ["digest", "recipe", "version", "mark", "has_text", "has_body", "data"]


def summary_recipe(collection: Collection) -> str:
    return recipe_of(SUMMARY_VERSION, recipe_of(ANALYSIS_VERSION, stop_phrases_of(collection)))


def summary_step(collection: Collection) -> Step:
    analysed = collection.documents.filter(
        analysis__digest=F("digest"), analysis__recipe=analysis_recipe()
    )
    stale = lacking(analysed, StoredSummary.objects.all(), summary_recipe(collection))
    ids = list(stale.values_list("pk", flat=True))
    return Step(summarise_documents, ids, batch_size_for(stale), Document)


@step("peers.summarise")
def summarise_documents(job: Job, document_ids: list[int]) -> None:
    analysed = Document.objects.filter(pk__in=document_ids, analysis__digest=F("digest"))
    documents, recipe = analysed.in_bulk(), summary_recipe(job.collection)
    rows = []
    for pk, analysis in stored_analyses(job.collection, analysed.filter(pk__in=documents)):
        document = documents[pk]
        summary = summarise(analysis, document.author_names)
        rows.append(
            StoredSummary(
                document=document,
                collection=job.collection,
                digest=document.digest,
                recipe=recipe,
                version=SUMMARY_VERSION,
                mark=int(recipe_of(pk, document.digest, recipe)[:MARK_DIGITS], 16),
                has_text=bool(summary.keys),
                has_body=bool(document.body),
                data=summary.to_bytes(),
            )
        )
    with unchanged(list(documents.values())) as current:
        StoredSummary.objects.bulk_create(
            [row for row in rows if row.document_id in current],
            update_conflicts=True,
            unique_fields=["document"],
            update_fields=UPDATED_FIELDS,
        )


# Counting a large collection takes minutes, and a few more documents hardly move its counts.
ALWAYS_EXACT_UP_TO = 2000
TOLERATED_SHARE = 0.005
_censuses = Cache[np.ndarray](2)


def census_name(kind: str) -> str:
    return f"{kind} census"


def census_of(marks: Mapping[int, int]) -> np.ndarray:
    """One number a member, which stands for its id and its documents."""
    return np.unique(np.array([pk * 2**32 + mark for pk, mark in marks.items()], np.uint64))


def needs_counting(scope: Scope) -> bool:
    stored = scope.knowledge.artefacts.get(census_name(scope.kind))
    if not stored:
        return True
    then = loaded(stored, lambda data: np.frombuffer(data, np.uint64), _censuses)
    now = census_of(marks_of(scope, scope.ids()))
    changed = max(len(then), len(now)) - len(np.intersect1d(then, now, assume_unique=True))
    return changed > (TOLERATED_SHARE * len(now) if len(now) > ALWAYS_EXACT_UP_TO else 0)


def counting_steps(collection: Collection) -> tuple[Step, Step]:
    """The statistics, which everything needs, and then the counts of everyone."""
    stale = [kind for kind in Kind.values if needs_counting(Scope(collection, kind))]
    # Neighbours are weighed by the statistics, so people are counted again with the documents.
    if documents_changed := Kind.DOCUMENT in stale:
        stale = Kind.values
    return (
        Step(count_statistics, [STATISTICS] if documents_changed else []),
        Step(count_everyone, stale[::-1]),
    )


@step("peers.count_statistics", slow=True)
def count_statistics(job: Job, _: list[str]) -> None:
    scope = Scope(job.collection, Kind.DOCUMENT)
    recipe = members_recipe(scope, marks_of(scope, scope.ids()))
    stored = summaries_of(job.collection).values_list("data", flat=True)
    statistics = CollectionStatistics.of(map(Summary.from_bytes, stored.iterator(200)))
    save_artefact(job.collection, STATISTICS, statistics.to_bytes(), recipe)


@step("peers.count_everyone", slow=True)
def count_everyone(job: Job, kinds: list[str]) -> None:
    for kind in kinds:
        scope = Scope(job.collection, kind)
        marks = marks_of(scope, scope.ids())
        count_members(scope, marks)
        census = census_of(marks).tobytes()
        save_artefact(job.collection, census_name(kind), census, members_recipe(scope, marks))


def count_members(scope: Scope, marks: Mapping[int, int], group: Group | None = None) -> None:
    ids, recipe = sorted(marks), members_recipe(scope, marks)
    index = PeerIndex.of(stream_members(scope, ids), scope.knowledge.statistics)
    save_artefact(scope.collection, index_name(scope.kind), index.to_bytes(), recipe, group)
    peers = Peers.of(stream_members(scope, ids))
    save_artefact(scope.collection, peers_name(scope.kind), peers.to_bytes(), recipe, group)


GROUPS_JOB = "groups"
RANKED_A_BATCH = 200


def refresh_groups(collection: Collection, group: Group | None = None) -> Job:
    """One group has a job of its own, so that it does not wait for all the others."""
    if group:
        title, key = f"Find the phrases of {group}", f"{GROUPS_JOB} {group.pk}"
        params, link = {"group": group.pk}, group.get_absolute_url()
        return start_job(collection, title, plan_groups, params, key=key, link=link)
    link = reverse("groups", args=[collection.pk])
    return start_job(
        collection, "Update the groups' phrases", plan_groups, key=GROUPS_JOB, link=link
    )


@step("groups.plan")
def plan_groups(job: Job, _: list[None]) -> list[Step]:
    if not Knowledge(job.collection).is_ready:
        # Whatever counts the collection comes back to the groups.
        return []
    groups = job.collection.groups.order_by("-pk")
    groups = groups.filter(pk=job.params["group"]) if job.params else groups
    return [Step(refresh_group, list(groups.values_list("pk", flat=True)), model=Group)]


@step("groups.count")
def refresh_group(job: Job, group_ids: list[int]) -> list[Step]:
    group = job.collection.groups.filter(pk__in=group_ids).first()
    if not group:
        return []
    scope = Scope(job.collection, group.kind)
    follow_rule(scope, group)
    marks = marks_of(scope, scope.ids(group))
    if is_counted(scope, group, marks):
        store_themes(group, group_peers(scope, group))
        return ranking_steps(scope, group)
    count_members(scope, marks, group)
    # The members may have changed while they were counted, so they are looked at again.
    return [Step(refresh_group, [group.pk], model=Group)]


def is_counted(scope: Scope, group: Group, marks: Mapping[int, int]) -> bool:
    """From these members and, since they weigh its index, since the latest statistics."""
    counts = artefacts_of(scope.collection, group).filter(name=peers_name(group.kind))
    since = scope.knowledge.artefacts[STATISTICS].pk
    return counts.filter(recipe=members_recipe(scope, marks), pk__gt=since).exists()


def ranking_steps(scope: Scope, group: Group | None) -> list[Step]:
    """For the members, or with no group for everyone, whose stored rankings are out of date."""
    peers = group_peers(scope, group) if group else everyone(scope)
    marks, batches = marks_of(scope, scope.ids(group)), []
    for settings in stored_settings(scope, group):
        ids = unranked(peers, settings, marks) if len(marks) > 1 else []
        batches += [
            [group and group.pk, scope.kind, settings.method, batch]
            for batch in in_batches(ids, RANKED_A_BATCH)
        ]
    return [Step(rank_members, batches)] if batches else []


@step("groups.rank")
def rank_members(job: Job, batches: list[list]) -> None:
    for group_id, kind, method, member_ids in batches:
        scope = Scope(job.collection, kind)
        group = scope.groups().filter(pk=group_id).first()
        if group_id and not group:
            continue
        peers = group_peers(scope, group) if group else everyone(scope)
        for settings in stored_settings(scope, group):
            if settings.method == method:
                store_rankings(peers, settings, member_ids)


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


@step("hierarchy.train", slow=True)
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

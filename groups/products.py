"""All that this app derives from documents and people, and how each part is brought up to date.

Each analysed document is summarised once, and ranking among peers reads nothing else. Counts follow
the summaries (see `groups.census`), and themes and stored rankings follow the counts.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple

from django.db.models import F, QuerySet

from common.batches import in_batches
from corpus.jobs.steps import Step, step
from corpus.models import Collection, Document, Job
from corpus.pipeline import DOCUMENTS, LEAVING_DOCUMENTS, PEOPLE, Immediate, Product
from extraction.recipes import analysis_recipe, batch_size_for, lacking, recipe_of, unchanged
from extraction.results import KEYPHRASES, stored_analyses
from groups import census, expert_index, hierarchies
from groups.census import Census, SummaryGone
from groups.expert_index import ENCODER, EXPERT_INDEX, PAPER_VECTORS
from groups.knowledge import (
    ACTIVE_TUNING,
    DIRECTORY,
    GROUP_MEMBERS,
    GROUPS,
    HIERARCHY,
    HIERARCHY_ASKED,
    PEERS,
    Knowledge,
    StoredCounts,
    readable_artefacts,
    with_amendments,
)
from groups.members import Scope, marks_of
from groups.membership import follow_rule
from groups.methods.contrast_model import shipped_model
from groups.models import Group, GroupMember, Kind, StoredRanking, StoredSummary
from groups.origins import sync_departments
from groups.overviews import store_themes, themes_recipe
from groups.peer_sets import PeerSet, everyone, group_peers, members_recipe, peers_name
from groups.peers.summary import SUMMARY_VERSION, summarise
from groups.rankings import ranking_recipe, store_rankings, stored_settings
from groups.search.encoder import encoder_name
from groups.search.index import INDEX_VERSION

# 40 bits: the database can add up the marks of millions of documents.
MARK_BYTES = 5
UPDATED_FIELDS = ["digest", "recipe", "stamp", "version", "mark", "has_text", "has_body", "data"]
RULES_A_BATCH = 20
RANKED_A_BATCH = 200


def summary_recipe() -> str:
    return recipe_of(SUMMARY_VERSION, analysis_recipe())


def mark_of(document_id: int, data: bytes) -> int:
    """By content, so that a change which leaves the summary as it was goes no further."""
    content = f"{document_id} {SUMMARY_VERSION} ".encode() + data
    return int.from_bytes(blake2b(content, digest_size=MARK_BYTES).digest())


def doubt_summaries(collection: Collection, document_ids: Sequence[int]) -> None:
    """A summary leaves out its authors' names, whose change no digest or stamp would show."""
    StoredSummary.objects.filter(pk__in=document_ids).update(recipe="")


def outdated_summaries(collection: Collection) -> list[Step]:
    analysed = collection.documents.filter(
        analysis__digest=F("digest"), analysis__recipe=analysis_recipe()
    )
    summaries = StoredSummary.objects.filter(stamp=F("document__analysis__stamp"))
    stale = lacking(analysed, summaries, summary_recipe())
    ids = list(stale.values_list("pk", flat=True))
    return [Step(summarise_documents, ids, batch_size_for(stale), Document)] if ids else []


@step("peers.summarise")
def summarise_documents(job: Job, document_ids: list[int]) -> None:
    analysed = Document.objects.filter(pk__in=document_ids, analysis__digest=F("digest"))
    # Stamps first: if an analysis changes in between, its summary counts as out of date.
    documents = analysed.annotate(stamp=F("analysis__stamp")).in_bulk()
    recipe, rows = summary_recipe(), []
    for pk, analysis in stored_analyses(job.collection, analysed.filter(pk__in=documents)):
        document = documents[pk]
        summary = summarise(analysis, document.author_names)
        data = summary.to_bytes()
        rows.append(
            StoredSummary(
                document=document,
                collection=job.collection,
                digest=document.digest,
                recipe=recipe,
                stamp=document.stamp,
                version=SUMMARY_VERSION,
                mark=mark_of(pk, data),
                has_text=bool(summary.keys),
                has_body=bool(document.body),
                data=data,
            )
        )
    with unchanged(list(documents.values())) as current:
        replaced = StoredSummary.objects.filter(pk__in=current)
        replaced = replaced.exclude(mark__in=[row.mark for row in rows])
        census.keep_summaries(job.collection, replaced.values_list("pk", flat=True))
        StoredSummary.objects.bulk_create(
            [row for row in rows if row.document_id in current],
            update_conflicts=True,
            unique_fields=["document"],
            update_fields=UPDATED_FIELDS,
        )


def outdated_counts(collection: Collection) -> list[Step]:
    """Each step finds out whether it has work, since doing it needs the same census."""
    has_summaries = StoredSummary.objects.filter(collection=collection).exists()
    if not has_summaries and not Knowledge(collection).is_ready:
        return []
    return [Step(amend_statistics), Step(amend_everyone)]


@step("peers.amend_statistics")
def amend_statistics(job: Job, _: list[None]) -> list[Step]:
    return [] if census.amend_statistics(job.collection) else [Step(count_statistics)]


@step("peers.count_statistics", slow=True)
def count_statistics(job: Job, _: list[None]) -> list[Step]:
    try:
        census.count_statistics(job.collection)
    except SummaryGone:
        return [Step(count_statistics)]
    return []


@step("peers.amend_everyone")
def amend_everyone(job: Job, _: list[None]) -> list[Step]:
    kinds = Kind.PERSON, Kind.DOCUMENT
    rest = [kind for kind in kinds if not census.amend_members(Scope(job.collection, kind))]
    return [Step(count_everyone, rest)] if rest else []


@step("peers.count_everyone", slow=True)
def count_everyone(job: Job, kinds: list[str]) -> list[Step]:
    try:
        for kind in kinds:
            census.count_members(Scope(job.collection, kind))
    except SummaryGone:
        return [Step(count_everyone, kinds)]
    return []


def groups_with_rules(collection: Collection) -> list[Step]:
    ids = list(collection.groups.filter(follows_rule=True).values_list("pk", flat=True))
    return [Step(follow_rules, ids, RULES_A_BATCH, Group)]


def scoped_groups(job: Job, group_ids: list[int]) -> list[tuple[Scope, Group]]:
    groups = job.collection.groups.filter(pk__in=group_ids).defer("themes")
    return [(Scope(job.collection, group.kind), group) for group in groups]


@step("groups.follow_rules")
def follow_rules(job: Job, group_ids: list[int]) -> None:
    for scope, group in scoped_groups(job, group_ids):
        follow_rule(scope, group)


class GroupState(NamedTuple):
    scope: Scope
    group: Group
    marks: dict[int, int]
    counts: dict[str, StoredCounts]

    @property
    def is_counted(self) -> bool:
        return census.is_counted(self.scope, self.counts, members_recipe(self.scope, self.marks))

    @property
    def peers(self) -> PeerSet:
        recipe = self.counts[peers_name(self.scope.kind)].recipe
        return PeerSet(self.scope, "", self.group.name, recipe, self.group, self.counts)


def group_states(collection: Collection) -> Iterator[GroupState]:
    """In a few queries, however many there are. Newest first: somebody may be waiting for it."""
    artefacts = defaultdict(list)
    for artefact in readable_artefacts(collection).exclude(group=None):
        artefacts[artefact.group_id].append(artefact)
    for scope in (Scope(collection, kind) for kind in Kind.values):
        if not scope.knowledge.is_ready:
            return
        rows = GroupMember.objects.filter(group__in=scope.groups())
        marks = marks_of(scope, scope.ids().filter(pk__in=rows.values(scope.kind)))
        members: dict[int, dict[int, int]] = defaultdict(dict)
        for group_id, pk in rows.values_list("group", scope.kind):
            if pk in marks:
                members[group_id][pk] = marks[pk]
        for group in scope.groups().defer("themes").order_by("-pk"):
            counts = with_amendments(artefacts[group.pk])
            yield GroupState(scope, group, members[group.pk], counts)


def uncounted_groups(collection: Collection) -> list[Step]:
    ids = [state.group.pk for state in group_states(collection) if not state.is_counted]
    return [Step(count_groups, ids, model=Group)]


@step("groups.count")
def count_groups(job: Job, group_ids: list[int]) -> list[Step]:
    try:
        for scope, group in scoped_groups(job, group_ids):
            if not census.amend_members(scope, group):
                census.count_members(scope, group)
    except SummaryGone:
        return [Step(count_groups, group_ids, model=Group)]
    return []


def outdated_overviews(collection: Collection) -> list[Step]:
    """A group that has changed again since it was counted is left to the job for that change."""
    counted = [(each.peers, each.marks) for each in group_states(collection) if each.is_counted]
    themeless = [p.group.pk for p, _ in counted if p.group and p.group.recipe != themes_recipe(p)]
    rows = StoredRanking.objects.filter(group__collection=collection)
    return [Step(find_themes, themeless, model=Group), ranking_step(counted, rows)]


@step("groups.find_themes")
def find_themes(job: Job, group_ids: list[int]) -> None:
    for scope, group in scoped_groups(job, group_ids):
        store_themes(group, group_peers(scope, group))


def outdated_directory(collection: Collection) -> list[Step]:
    scope = Scope(collection, Kind.PERSON)
    if not scope.knowledge.is_ready or peers_name(scope.kind) not in scope.knowledge.counts:
        return []
    rows = StoredRanking.objects.filter(group=None, person__collection=collection)
    return [ranking_step([(everyone(scope), Census.taken(scope).marks)], rows)]


def ranking_step(
    peer_sets: Iterable[tuple[PeerSet, Mapping[int, int]]], rows: QuerySet[StoredRanking]
) -> Step:
    """For the members, given with their marks, that have no current line among `rows`."""
    fields = "group", "recipe", "document", "person", "mark"
    stored = defaultdict(set)
    for group_id, recipe, document_id, person_id, mark in rows.values_list(*fields):
        stored[group_id, recipe].add((document_id or person_id, mark))
    batches = []
    for peers, marks in peer_sets:
        group_id = peers.group and peers.group.pk
        for settings in stored_settings(peers.scope, peers.group) if len(marks) > 1 else ():
            stale = marks.items() - stored[group_id, ranking_recipe(peers, settings)]
            batches += [
                [group_id, peers.scope.kind, settings.method, ids]
                for ids in in_batches(sorted(pk for pk, _ in stale), RANKED_A_BATCH)
            ]
    return Step(rank_members, batches)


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


def rankings_version() -> str:
    return f"{SUMMARY_VERSION} {shipped_model().version}"


PRODUCTS = [
    Immediate(needs=[DOCUMENTS], build=doubt_summaries),
    Immediate(needs=[LEAVING_DOCUMENTS], build=census.keep_summaries),
    Immediate(needs=[PEOPLE], build=lambda collection, _: sync_departments(collection)),
    Immediate(needs=[PEOPLE], build=lambda collection, _: expert_index.stamp_people(collection)),
    Product(
        name=PEERS,
        needs=[KEYPHRASES, PEOPLE],
        stages=[outdated_summaries, outdated_counts],
        title="Find what sets members apart",
        page="groups",
        notice="Profiles, comparisons and the phrases of groups",
        version=lambda: SUMMARY_VERSION,
        is_wanted=lambda c: c.documents.exists() or Knowledge(c).is_ready,
    ),
    Product(
        name=GROUPS,
        needs=[PEERS, GROUP_MEMBERS, ACTIVE_TUNING],
        stages=[groups_with_rules, uncounted_groups, outdated_overviews],
        title="Update the groups' phrases",
        page="groups",
        notice="The members and phrases of groups",
        version=rankings_version,
        is_wanted=lambda collection: collection.groups.exists(),
    ),
    Product(
        name=DIRECTORY,
        needs=[PEERS, ACTIVE_TUNING],
        after=[GROUPS],
        stages=[outdated_directory],
        title="List everyone's phrases",
        page="directory",
        version=rankings_version,
        is_wanted=lambda collection: collection.people.listed().exists(),
    ),
    Product(
        name=HIERARCHY,
        needs=[PEERS, GROUP_MEMBERS, HIERARCHY_ASKED],
        after=[GROUPS],
        # The groups do not wait for it, so it stores their hScores itself.
        stages=[lambda _: [Step(hierarchies.train)], outdated_overviews],
        title="Learn the hierarchy",
        page="hierarchy",
        version=lambda: SUMMARY_VERSION,
        is_wanted=hierarchies.is_due,
    ),
    Product(
        name=EXPERT_INDEX,
        needs=[DOCUMENTS, PEOPLE],
        stages=[expert_index.outdated_segments],
        title="Index papers for expert search",
        page="experts",
        notice="The results of expert search",
        version=lambda: f"{INDEX_VERSION} {encoder_name()}",
        is_wanted=expert_index.has_papers,
    ),
    Product(
        name=ENCODER,
        needs=[EXPERT_INDEX],
        stages=[lambda _: [Step(expert_index.fetch)]],
        title="Fetch the sentence encoder",
        page="experts",
        version=encoder_name,
        is_wanted=expert_index.lacks_encoder,
    ),
    Product(
        name=PAPER_VECTORS,
        needs=[EXPERT_INDEX, ENCODER],
        # It takes far longer than the work that profiles and keyphrases wait for.
        after=[PEERS, DIRECTORY],
        stages=[expert_index.unencoded_papers, expert_index.outdated_segments],
        title="Read papers for their meaning",
        page="experts",
        version=encoder_name,
        is_wanted=lambda c: bool(expert_index.encoder_version()) and expert_index.has_papers(c),
    ),
]

"""Counts over a whole collection: its statistics, and everyone as peers and as neighbours."""

from collections.abc import Mapping

import numpy as np

from corpus.jobs.steps import Step, slow
from corpus.models import Collection, Job
from groups.engine.neighbours import PeerIndex
from groups.engine.peers import Peers
from groups.engine.statistics import Statistics
from groups.engine.summary import Summary
from groups.models import Group, Kind
from groups.store.artefacts import loaded, save_artefact
from groups.store.background import STATISTICS
from groups.store.members import marks_of, stream_members, summaries_of
from groups.store.peer_sets import index_name, members_recipe, peers_name
from groups.store.scope import Scope

# Counting a large collection takes minutes, and a few more documents hardly move its counts.
ALWAYS_EXACT_UP_TO = 2000
TOLERATED_SHARE = 0.005


def census_name(kind: str) -> str:
    return f"{kind} census"


def census_of(marks: Mapping[int, int]) -> np.ndarray:
    """One number a member, which stands for its id and its documents."""
    return np.unique(np.array([pk * 2**32 + mark for pk, mark in marks.items()], np.uint64))


def needs_counting(scope: Scope) -> bool:
    stored = scope.knowledge.artefacts.get(census_name(scope.kind))
    if not stored:
        return True
    then = loaded(stored, lambda data: np.frombuffer(data, np.uint64))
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


@slow
def count_statistics(job: Job, _: list[str]) -> None:
    scope = Scope(job.collection, Kind.DOCUMENT)
    recipe = members_recipe(scope, marks_of(scope, scope.ids()))
    stored = summaries_of(job.collection).values_list("data", flat=True)
    statistics = Statistics.of(map(Summary.from_bytes, stored.iterator(200)))
    save_artefact(job.collection, STATISTICS, statistics.to_bytes(), recipe)


@slow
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

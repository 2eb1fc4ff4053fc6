"""Groups by k-means, which a job finds."""

from collections.abc import Sequence

from django.urls import reverse

from corpus.documents import IMPORT_JOB
from corpus.errors import InputError
from corpus.jobs.control import start_job
from corpus.jobs.steps import slow
from corpus.models import Collection, Job, User
from groups.engine.clusters import MOST_CLUSTERS, Cluster, cluster
from groups.manage.changes import name_key, numbered, sync_groups
from groups.models import Group, Origin
from groups.store.artefacts import NotReady
from groups.store.members import stream_members
from groups.store.refresh import PEERS_JOB
from groups.store.scope import Scope

CLUSTERS_JOB = "clusters"
EARLIER_JOBS = (IMPORT_JOB, PEERS_JOB)
# All of them are in memory at once.
MOST_CLUSTERED = 25_000


def start_clustering(
    collection: Collection,
    kind: str,
    count: int | None = None,
    *,
    within: Group | None = None,
    user: User | None = None,
) -> Job:
    scope = Scope(collection, kind)
    size = scope.members(within).count()
    if size > MOST_CLUSTERED:
        raise InputError(f"At most {MOST_CLUSTERED:,} members can be clustered. Choose a group.")
    if (most := min(MOST_CLUSTERS, size // 2)) < 2:
        raise InputError("Clustering needs at least four members.")
    if count is not None and not 2 <= count <= most:
        raise InputError(f"{size:,} members can make from 2 to {most} clusters.")
    if not scope.knowledge.is_ready:
        raise NotReady
    params = {"kind": kind, "count": count, "within": within and within.pk}
    link = reverse("groups", args=[collection.pk])
    return start_job(
        collection,
        "Find clusters",
        find_clusters,
        params,
        key=CLUSTERS_JOB,
        after=EARLIER_JOBS,
        link=link,
        user=user,
    )


@slow
def find_clusters(job: Job, _: list[None]) -> None:
    scope = Scope(job.collection, job.params["kind"])
    within = scope.groups().filter(pk=job.params["within"]).first()
    if job.params["within"] and not within:
        raise InputError("The group to be clustered has been deleted.")
    members = list(stream_members(scope, scope.ids(within)))
    found = cluster(members, scope.knowledge.background, job.params["count"])
    sync_groups(
        job.collection, scope.kind, Origin.CLUSTER, by_name(scope, found), user=job.created_by
    )


def by_name(scope: Scope, clusters: Sequence[Cluster]) -> dict[str, set[int]]:
    """An earlier cluster keeps its name unless it has the same members, so none is overwritten."""
    earlier = scope.groups().filter(origin=Origin.CLUSTER)
    made = {name_key(name): set(g.member_ids) for g in earlier for name in (g.name, g.rule)}
    groups = {}
    for each in clusters:
        ids = set(map(int, each.members))
        free = (name for name in numbered(each.name) if made.setdefault(name_key(name), ids) == ids)
        groups[next(free)] = ids
    return groups

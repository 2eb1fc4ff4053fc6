"""Groups by k-means, which a job finds."""

from django.urls import reverse

from corpus.errors import InputError
from corpus.jobs.control import start_job
from corpus.models import Collection, Job, User
from groups.engine.clusters import MOST_CLUSTERS, cluster
from groups.manage.changes import sync_groups
from groups.models import Group, Origin
from groups.store.members import stream_members
from groups.store.refresh import PEERS_JOB
from groups.store.scope import Scope

CLUSTERS_JOB = "clusters"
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
    size = Scope(collection, kind).members(within).count()
    if size > MOST_CLUSTERED:
        raise InputError(f"At most {MOST_CLUSTERED:,} members can be clustered. Choose a group.")
    if (most := min(MOST_CLUSTERS, size // 2)) < 2:
        raise InputError("Clustering needs at least four members.")
    if count is not None and not 2 <= count <= most:
        raise InputError(f"{size:,} members can make from 2 to {most} clusters.")
    params = {"kind": kind, "count": count, "within": within and within.pk}
    link = reverse("groups", args=[collection.pk])
    options = {"key": CLUSTERS_JOB, "after": [PEERS_JOB], "link": link, "user": user}
    return start_job(collection, "Find clusters", find_clusters, params, **options)


def find_clusters(job: Job, _: list[None]) -> None:
    scope = Scope(job.collection, job.params["kind"])
    within = scope.groups().filter(pk=job.params["within"]).first()
    if job.params["within"] and not within:
        raise InputError("The group to be clustered has been deleted.")
    members = list(stream_members(scope, scope.ids(within)))
    found = cluster(members, scope.knowledge.background, job.params["count"])
    # The same members get the same name, so a second run makes no copies, and replaces nothing.
    made = {
        group.rule: set(group.member_ids) for group in scope.groups().filter(origin=Origin.CLUSTER)
    }
    groups = {}
    for each in found:
        name, ids, number = each.name, set(map(int, each.members)), 1
        while made.get(name, ids) != ids:
            number += 1
            name = f"{each.name} ({number})"
        groups[name] = ids
    sync_groups(job.collection, scope.kind, Origin.CLUSTER, groups, user=job.created_by)

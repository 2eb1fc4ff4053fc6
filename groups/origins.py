"""Where groups come from: a tag, a search, nearest peers, a table, clusters or departments."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.urls import reverse

from common.errors import InputError
from corpus.jobs.control import start_job
from corpus.jobs.steps import step
from corpus.models import Authorship, Collection, Job, User
from corpus.names import spelling_key
from corpus.people.visibility import departments_of
from corpus.pipeline import with_needs
from corpus.readers.source import Source
from groups.changes import create_group, name_key, numbered, sync_groups
from groups.knowledge import PEERS, NotReady
from groups.members import Scope, stream_members
from groups.membership import members_by_rule
from groups.models import Group, Kind, Origin
from groups.peer_sets import NEAREST_PEERS, nearest_members
from groups.peers.roster import GroupTableRow, read_group_table
from groups.phrases.themes import MOST_CLUSTERS, Cluster, cluster

MOST_NEAREST = 500


def group_from_tag(
    collection: Collection, name: str, kind: str, tag: str, *, user: User | None = None
) -> Group:
    return group_by_rule(Scope(collection, kind), name, Origin.TAG, tag, user)


def group_from_search(
    collection: Collection, name: str, kind: str, query: str, *, user: User | None = None
) -> Group:
    return group_by_rule(Scope(collection, kind), name, Origin.SEARCH, query, user)


def group_by_rule(scope: Scope, name: str, origin: Origin, rule: str, user: User | None) -> Group:
    if not (rule := rule.strip()):
        raise InputError(f"Give the {origin} that picks the members.")
    if not (ids := list(members_by_rule(scope, origin, rule).values_list("pk", flat=True))):
        raise InputError(f"The {origin} “{rule}” finds no {scope.kind}.")
    fields: dict[str, Any] = {"origin": origin, "rule": rule, "follows_rule": True}
    return create_group(
        scope.collection, name or rule.replace('"', "")[:200], scope.kind, ids, user=user, **fields
    )


def group_from_nearest(
    collection: Collection,
    name: str,
    kind: str,
    member_id: int,
    count: int = NEAREST_PEERS,
    *,
    user: User | None = None,
) -> Group:
    scope = Scope(collection, kind)
    if not 1 <= count <= MOST_NEAREST:
        raise InputError(f"Choose from 1 to {MOST_NEAREST} nearest peers.")
    if not (label := scope.labels([member_id]).get(member_id)):
        raise InputError(f"This collection has no {kind} with the id {member_id}.")
    if not (nearest := [int(found.id) for found in nearest_members(scope, member_id, count)]):
        raise InputError(f"“{label}” has no text, or no words in common with any other {kind}.")
    return create_group(
        collection,
        name or f"Near {label}"[:200],
        kind,
        [member_id, *nearest],
        origin=Origin.NEAREST,
        user=user,
        around_id=member_id if scope.of_people else None,
    )


MOST_GROUPS = 2000
PROBLEMS_NAMED = 5
Normalise = Callable[[str], str]


def plain(text: str) -> str:
    return " ".join(text.casefold().split())


def bare_identifier(text: str) -> str:
    """A DOI or an ORCID, without the address that is often copied with it."""
    return plain(text).rpartition("doi.org/")[2].rpartition("orcid.org/")[2]


def ways_to_name(scope: Scope) -> list[tuple[Normalise, Iterable[tuple[str, int]]]]:
    """The surest first."""
    if not scope.of_people:
        documents = scope.collection.documents
        ways = ((str, "external_id"), (bare_identifier, "doi"), (plain, "label"))
        return [(way, documents.values_list(field, "pk")) for way, field in ways]
    people = scope.collection.people.current()
    return [
        (bare_identifier, people.values_list("orcid", "pk")),
        (spelling_key, people.values_list("name", "pk")),
        (spelling_key, Authorship.objects.filter(person__in=people).values_list("name", "person")),
    ]


def identified(scope: Scope, names: Iterable[str]) -> dict[str, set[int]]:
    """For each name, all the members that it could mean."""
    found: dict[str, set[int]] = {name: set() for name in names}
    for normalise, known in ways_to_name(scope):
        wanted = defaultdict(list)
        for name in (name for name, ids in found.items() if not ids):
            wanted[normalise(name)].append(name)
        for value, pk in known if wanted else ():
            for name in wanted.get(normalise(value), ()) if value else ():
                found[name].add(pk)
    return found


def problem_with(row: GroupTableRow, matches: int, scope: Scope) -> str:
    if not matches:
        return f"line {row.line}: no {scope.kind} is known as “{row.member}”"
    better = "an ORCID, or merge them" if scope.of_people else "an id"
    return f"line {row.line}: “{row.member}” could be any of {matches}; give {better}"


def in_short(problems: Sequence[str]) -> str:
    rest = len(problems) - PROBLEMS_NAMED
    return "; ".join(problems[:PROBLEMS_NAMED]) + (f"; and {rest:,} more" if rest > 0 else "")


def groups_from_table(
    collection: Collection,
    kind: str,
    table: Source,
    *,
    user: User | None = None,
    skip: Callable[[list[str]], object] | None = None,
) -> list[Group]:
    """A row that names no one member refuses the table, unless `skip` is there to be told of it."""
    scope, rows = Scope(collection, kind), read_group_table(table)
    if (groups := len({row.group for row in rows})) > MOST_GROUPS:
        raise InputError(f"{table.name} names {groups:,} groups; a table may name {MOST_GROUPS:,}.")
    found = identified(scope, (row.member for row in rows))
    members: dict[str, set[int]] = defaultdict(set)
    problems = []
    for row in rows:
        if len(ids := found[row.member]) == 1:
            members[row.group] |= ids
        else:
            problems.append(problem_with(row, len(ids), scope))
    if problems:
        if not skip or not members:
            raise InputError(f"No group was made from {table.name}: {in_short(problems)}.")
        skip(problems)
    return sync_groups(collection, kind, Origin.TABLE, members, user=user)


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
        after=with_needs(PEERS),
        link=link,
        user=user,
    )


@step("groups.find_clusters", slow=True)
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


def sync_departments(collection: Collection) -> None:
    """The staff table's departments are groups."""
    departments = departments_of(collection)
    if departments or collection.groups.filter(origin=Origin.DEPARTMENT).exists():
        sync_groups(collection, Kind.PERSON, Origin.DEPARTMENT, departments, drop_others=True)

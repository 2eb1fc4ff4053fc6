"""Groups from a `group,member` table."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from corpus.errors import InputError
from corpus.models import Authorship, Collection, User
from corpus.people.names.spelling import spelling_key
from corpus.readers.source import Source
from groups.engine.group_table import Membership, read_group_table
from groups.manage.changes import sync_groups
from groups.models import Group, Origin
from groups.store.scope import Scope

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


def problem_with(row: Membership, matches: int, scope: Scope) -> str:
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

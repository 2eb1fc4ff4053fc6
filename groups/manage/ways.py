"""Groups from a tag, a search or a member's nearest peers."""

from typing import Any

from corpus.errors import InputError
from corpus.models import Collection, User
from groups.manage.changes import create_group
from groups.manage.membership import members_by_rule
from groups.models import Group, Origin
from groups.store.peer_sets import NEAREST_PEERS, nearest_members
from groups.store.scope import Scope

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

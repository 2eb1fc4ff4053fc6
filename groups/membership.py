"""Who is in a group."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from common.batches import in_batches
from corpus.models import Authorship
from corpus.people.lookup import people_named
from extraction.search import search_documents
from groups.members import Scope
from groups.models import Group, GroupMember, Origin

ROWS_A_WRITE = 2000


def members_by_rule(scope: Scope, origin: str, rule: str, *, typing: bool = False) -> QuerySet[Any]:
    """The documents that have the tag or match the search, or the people who wrote them."""
    documents = scope.collection.documents.all()
    if origin == Origin.TAG:
        documents = documents.tagged(rule)
    else:
        documents = search_documents(documents, rule, typing=typing)
    if not scope.of_people:
        return scope.members().filter(pk__in=documents.values("pk"))
    wrote = Authorship.objects.owned().filter(document__in=documents.values("pk"))
    found = Q(pk__in=wrote.values("person"))
    if origin == Origin.SEARCH:
        found |= Q(pk__in=people_named(scope.members(), rule, typing=typing).values("pk"))
    return scope.members().filter(found)


def picked_by_rule(scope: Scope, group: Group) -> set[int]:
    return set(members_by_rule(scope, group.origin, group.rule).values_list("pk", flat=True))


def follow_rule(scope: Scope, group: Group) -> None:
    if not group.follows_rule:
        return
    ids = picked_by_rule(scope, group)
    with transaction.atomic():
        following = Group.objects.select_for_update().filter(pk=group.pk, follows_rule=True)
        if not ids and has_unfinished_rule(scope, group):
            following.update(follows_rule=False)
        # Somebody may have taken the group over by hand in the meantime.
        elif following.first():
            replace_members(group, ids)


def has_unfinished_rule(scope: Scope, group: Group) -> bool:
    """Up to version 0.2.0, a rule such as "optimiz" picked members. Its group keeps them."""
    started = members_by_rule(scope, group.origin, group.rule, typing=True)
    return started.filter(memberships__group=group).exists()


def list_members(group: Group, listed: set[int]) -> bool:
    """As `replace_members`, for a table: it takes away only those that it named before."""
    unlisted = group.members.filter(is_listed=False)
    has_changed = replace_members(group, listed.union(unlisted.values_list(group.kind, flat=True)))
    for some in in_batches(sorted(listed), ROWS_A_WRITE):
        unlisted.filter(**{f"{group.kind}__in": some}).update(is_listed=True)
    return has_changed


def replace_members(group: Group, member_ids: Iterable[int]) -> bool:
    """Writes only the difference, and says whether there was one. The group is locked or new."""
    wanted, present = set(member_ids), set(group.member_ids)
    for gone in in_batches(sorted(present - wanted), ROWS_A_WRITE):
        leaving = {f"{group.kind}__in": gone}
        group.members.filter(**leaving).delete()
        group.rankings.filter(**leaving).delete()
    rows = (GroupMember(group=group, **{f"{group.kind}_id": pk}) for pk in sorted(wanted - present))
    GroupMember.objects.bulk_create(rows, ROWS_A_WRITE)
    return wanted != present

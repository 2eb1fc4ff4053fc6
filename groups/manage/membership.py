"""Who is in a group."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from corpus.batches import in_batches
from corpus.models import Authorship
from corpus.people.finding import people_named
from corpus.search import search_documents
from groups.models import Group, GroupMember, Origin
from groups.store.scope import Scope

ROWS_A_WRITE = 2000


def members_by_rule(scope: Scope, origin: str, rule: str) -> QuerySet[Any]:
    """The documents that have the tag or match the search, or the people who wrote them."""
    documents = scope.collection.documents.all()
    documents = (
        documents.tagged(rule) if origin == Origin.TAG else search_documents(documents, rule)
    )
    if not scope.of_people:
        return scope.members().filter(pk__in=documents.values("pk"))
    wrote = Authorship.objects.owned().filter(document__in=documents.values("pk"))
    found = Q(pk__in=wrote.values("person"))
    if origin == Origin.SEARCH:
        found |= Q(pk__in=people_named(scope.members(), rule).values("pk"))
    return scope.members().filter(found)


def follow_rule(scope: Scope, group: Group) -> None:
    if group.follows_rule:
        ids = set(members_by_rule(scope, group.origin, group.rule).values_list("pk", flat=True))
        with transaction.atomic():
            # Somebody may have taken the group over by hand in the meantime.
            if Group.objects.select_for_update().filter(pk=group.pk, follows_rule=True).first():
                replace_members(group, ids)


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

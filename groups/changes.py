"""Every change that people make to groups. Each tells the pipeline."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from common.batches import in_batches
from common.errors import InputError
from common.human_work import human_work_in
from corpus.models import Collection, User
from corpus.pipeline import changed
from groups.knowledge import GROUP_MEMBERS
from groups.members import Scope
from groups.membership import ROWS_A_WRITE, list_members, replace_members
from groups.models import LONGEST_NAME, Group, GroupMember, Origin


def locked_groups(collection: Collection, kind: str) -> list[Group]:
    """Two people must not give out the same name at once."""
    Collection.objects.select_for_update(no_key=True).get(pk=collection.pk)
    return list(Scope(collection, kind).groups().defer("themes"))


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spacing or encoding."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def checked_name(name: str, others: Iterable[Group]) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A group needs a name of at most {LONGEST_NAME} characters.")
    if taken := {name_key(group.name): group.name for group in others}.get(name_key(name)):
        written = "" if taken == name else f", written “{taken}”"
        raise InputError(f"There is already a group called “{name}”{written}. Give another name.")
    return name


def numbered(name: str) -> Iterator[str]:
    """The name, then "Name (2)", "Name (3)" and so on."""
    name = " ".join(name.split())
    for number in count(1):
        ending = f" ({number})" if number > 1 else ""
        yield name[: LONGEST_NAME - len(ending)] + ending


def free_name(wanted: str, taken: set[str]) -> str:
    """`taken` holds the keys of names, and gains that of the one that is returned."""
    name = next(name for name in numbered(wanted) if name_key(name) not in taken)
    taken.add(name_key(name))
    return name


def known_members(collection: Collection, kind: str, member_ids: Iterable[int]) -> set[int]:
    ids, scope = sorted(set(member_ids)), Scope(collection, kind)
    rows = collection.people.current() if scope.of_people else collection.documents.all()
    for some in in_batches(ids, ROWS_A_WRITE):
        if unknown := set(some) - set(rows.filter(pk__in=some).values_list("pk", flat=True)):
            raise InputError(f"This collection has no {kind} with the id {min(unknown)}.")
    return set(ids)


@transaction.atomic
def create_group(
    collection: Collection,
    name: str,
    kind: str,
    member_ids: Iterable[int] = (),
    *,
    origin: str = Origin.PICKED,
    user: User | None = None,
    **fields: Any,
) -> Group:
    name = checked_name(name, locked_groups(collection, kind))
    group = collection.groups.create(name=name, kind=kind, origin=origin, created_by=user, **fields)
    replace_members(group, known_members(collection, kind, member_ids))
    changed(collection, GROUP_MEMBERS)
    return group


@transaction.atomic
def rename_group(group: Group, name: str) -> None:
    others = [each for each in locked_groups(group.collection, group.kind) if each != group]
    group.name = checked_name(name, others)
    group.save(update_fields=["name"])


@transaction.atomic
def change_members(group: Group, change: Callable[[set[int]], set[int]]) -> None:
    """A group that is changed by hand stops following its tag or search, which would undo that."""
    Group.objects.select_for_update().get(pk=group.pk)
    present = set(group.member_ids)
    wanted = change(present)
    known_members(group.collection, group.kind, wanted - present)
    if replace_members(group, wanted):
        group.follows_rule = False
        group.save(update_fields=["follows_rule"])
        changed(group.collection, GROUP_MEMBERS)


def set_members(group: Group, member_ids: Iterable[int]) -> None:
    change_members(group, lambda _: set(member_ids))


def add_members(group: Group, member_ids: Iterable[int]) -> None:
    change_members(group, lambda present: present.union(member_ids))


def remove_members(group: Group, member_ids: Iterable[int]) -> None:
    change_members(group, lambda present: present.difference(member_ids))


def added_by_hand(groups: Iterable[Group]) -> QuerySet[GroupMember]:
    """The members of a source's groups that the source does not name."""
    return GroupMember.objects.filter(group__in=groups, is_listed=False, person__merged_into=None)


@transaction.atomic
def drop_added(rows: QuerySet[GroupMember]) -> None:
    leaving = defaultdict(list)
    for row in rows.select_related("group"):
        leaving[row.group].append(row.document_id or row.person_id)
    for group, ids in leaving.items():
        remove_members(group, filter(None, ids))


@transaction.atomic
def sync_groups(
    collection: Collection,
    kind: str,
    origin: str,
    members: Mapping[str, Iterable[int]],
    *,
    drop_others: bool = False,
    user: User | None = None,
) -> list[Group]:
    """Make each named group, or bring up to date the one that this source made before.

    Members that were added by hand stay, as does a group with them or with human work. Groups of
    another origin are never touched: where a name is taken, a number is added.
    """
    existing = locked_groups(collection, kind)
    taken = {name_key(group.name) for group in existing}
    own = [group for group in existing if group.origin == origin]
    # An earlier version made two groups of "Health" and "health", so the exact spelling goes first.
    exact = {group.rule: group for group in own}
    alike = {name_key(g.name): g for g in own} | {name_key(g.rule): g for g in reversed(own)}
    wanted: dict[Group, set[int]] = defaultdict(set)
    for name, ids in members.items():
        if not (group := exact.get(name) or alike.get(name_key(name))):
            fields = {"kind": kind, "origin": origin, "rule": name, "created_by": user}
            group = collection.groups.create(name=free_name(name, taken), **fields)
            alike[name_key(name)] = group
        wanted[group].update(ids)
    differ = [list_members(g, known_members(collection, kind, ids)) for g, ids in wanted.items()]
    for group in own if drop_others else ():
        if group not in wanted and not (added_by_hand([group]) or human_work_in(group)):
            group.delete()
    if any(differ):
        changed(collection, GROUP_MEMBERS)
    return list(wanted)

"""Every change that people make to groups. Each sets the refresh of the results going."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count
from typing import Any

from django.db import transaction

from corpus.batches import in_batches
from corpus.errors import InputError
from corpus.models import Collection, User
from groups.manage.membership import ROWS_A_WRITE, picked_by_rule, replace_members
from groups.models import Group, Origin
from groups.models.groups import LONGEST_NAME
from groups.store.group_refresh import refresh_groups
from groups.store.scope import Scope
from groups.store.training import train_if_due


def refresh(collection: Collection, group: Group | None = None) -> None:
    refresh_groups(collection, group)
    train_if_due(collection)


def catch_up() -> None:
    """After an upgrade, a search may pick other members than it did."""
    following = Group.objects.filter(origin=Origin.SEARCH, follows_rule=True)
    for group in following.select_related("collection").defer("themes"):
        if picked_by_rule(Scope(group.collection, group.kind), group) != set(group.member_ids):
            refresh_groups(group.collection, group)


def locked_groups(collection: Collection, kind: str) -> list[Group]:
    """Two people must not give out the same name at once."""
    Collection.objects.select_for_update(no_key=True).get(pk=collection.pk)
    return list(Scope(collection, kind).groups().defer("themes"))


def checked_name(name: str, others: Iterable[Group]) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A group needs a name of at most {LONGEST_NAME} characters.")
    if name.casefold() in {group.name.casefold() for group in others}:
        raise InputError(f"There is already a group called “{name}”.")
    return name


def numbered(name: str) -> Iterator[str]:
    """The name, then "Name (2)", "Name (3)" and so on."""
    name = " ".join(name.split())
    for number in count(1):
        ending = f" ({number})" if number > 1 else ""
        yield name[: LONGEST_NAME - len(ending)] + ending


def free_name(wanted: str, taken: set[str]) -> str:
    """`taken` holds case-folded names, and gains the one that is returned."""
    name = next(name for name in numbered(wanted) if name.casefold() not in taken)
    taken.add(name.casefold())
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
    refresh(collection, group)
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
        refresh(group.collection, group)


def current_members(group: Group) -> set[int]:
    """Without people who were merged into another member."""
    return set(group.member_ids.filter(person__merged_into=None))


def set_members(group: Group, member_ids: Iterable[int]) -> None:
    change_members(group, lambda _: set(member_ids))


def add_members(group: Group, member_ids: Iterable[int]) -> None:
    change_members(group, lambda present: present.union(member_ids))


def remove_members(group: Group, member_ids: Iterable[int]) -> None:
    change_members(group, lambda present: present.difference(member_ids))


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
    """Make each named group, or replace the members of the one that this source made before.

    Groups of another origin are never touched: where a name is taken, a number is added.
    """
    existing = locked_groups(collection, kind)
    taken = {group.name.casefold() for group in existing}
    earlier = {group.rule: group for group in existing if group.origin == origin}
    groups, has_changed = [], False
    for name, ids in members.items():
        if not (group := earlier.pop(name, None)):
            fields = {"kind": kind, "origin": origin, "rule": name, "created_by": user}
            group = collection.groups.create(name=free_name(name, taken), **fields)
        has_changed |= replace_members(group, known_members(collection, kind, ids))
        groups.append(group)
    if drop_others:
        collection.groups.filter(pk__in=[group.pk for group in earlier.values()]).delete()
    if has_changed:
        refresh(collection)
    return groups

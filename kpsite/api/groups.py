from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.http import HttpRequest
from ninja import Field, File, Form, Query, Router, Schema, Status, UploadedFile

from common.errors import InputError
from common.search import containing
from corpus.access import access_of, fetch, signed_in
from corpus.imports.uploads import as_sources
from corpus.models import Collection, Role
from groups import changes, origins
from groups.members import Scope, members_matching, visible_groups
from groups.models import Group, Kind, Origin
from groups.origins import groups_from_table, start_clustering
from groups.overviews import uniting
from groups.peer_sets import NEAREST_PEERS, group_peers
from groups.rankings import rankings_among
from kpsite.api.conventions import Id, Input, Page, Paging, delete_if_confirmed, page_of
from kpsite.api.jobs import JobOut
from kpsite.api.rankings import MemberOut, RankingChoices

router = Router(tags=["Groups"])


class GroupOut(Schema):
    id: int
    name: str
    kind: Kind
    origin: Origin


class TableGroupOut(GroupOut):
    added_by_hand: list[int] = Field(description="The members that the table does not name.")


class GroupIn(Input):
    """The members come from one of `members`, `tag`, `search` and `nearest_to`."""

    name: str = ""
    kind: Kind = Kind.DOCUMENT
    members: list[Id] = []
    tag: str = ""
    search: str = Field("", max_length=500)
    nearest_to: Id | None = None
    count: int = Field(NEAREST_PEERS, description="How many nearest peers.")


class GroupChanges(Input):
    name: str | None = None
    add: list[Id] = []
    remove: list[Id] = []


class ThemeOut(Schema):
    phrase: str
    score: float
    members_using: int
    member_count: int


class Clustering(Input):
    kind: Kind = Kind.DOCUMENT
    count: int | None = None


def visible_group(request: HttpRequest, group_id: int) -> tuple[Group, Scope]:
    scope = Scope.of(request, fetch(request, Group, group_id, Role.PUBLIC).kind)
    return scope.group(group_id), scope


@router.get("/collections/{collection_id}/groups", response=Page[GroupOut])
def list_groups(
    request: HttpRequest, collection_id: int, paging: Query[Paging], q: str = ""
) -> Any:
    collection = fetch(request, Collection, collection_id, Role.PUBLIC)
    groups = visible_groups(collection, public=not access_of(request).view)
    return page_of(request, paging, groups.filter(containing(q, "name")).defer("themes"))


@router.post("/collections/{collection_id}/groups", response={201: GroupOut})
def add_group(request: HttpRequest, collection_id: int, body: GroupIn) -> Any:
    """For curators. A group from a tag or a search follows later imports."""
    start = fetch(request, Collection, collection_id, Role.CURATOR), body.name, body.kind
    user = signed_in(request)
    if sum(map(bool, (body.members, body.tag, body.search, body.nearest_to))) > 1:
        raise InputError("Give only one of members, tag, search and nearest_to.")
    if body.tag:
        group = origins.group_from_tag(*start, body.tag, user=user)
    elif body.search:
        group = origins.group_from_search(*start, body.search, user=user)
    elif body.nearest_to:
        group = origins.group_from_nearest(*start, body.nearest_to, body.count, user=user)
    else:
        group = changes.create_group(*start, body.members, user=user)
    return Status(201, group)


@router.post("/collections/{collection_id}/groups/table", response={201: list[TableGroupOut]})
def add_groups_from_table(
    request: HttpRequest,
    collection_id: int,
    table: File[UploadedFile],
    kind: Form[Kind] = Kind.DOCUMENT,
    drop_added: Form[bool] = False,
) -> Any:
    """For curators. A CSV, TSV or Excel file with the columns `group` and `member`.

    Members that were added by hand, and that the table does not name, stay unless `drop_added`.
    """
    collection, user = fetch(request, Collection, collection_id, Role.CURATOR), signed_in(request)
    groups = groups_from_table(collection, kind, as_sources([table])[0], user=user)
    if drop_added:
        changes.drop_added(changes.added_by_hand(groups))
    kept = defaultdict(list)
    for pk, member in changes.added_by_hand(groups).order_by("pk").values_list("group", kind):
        kept[pk].append(member)
    return Status(201, [vars(group) | {"added_by_hand": kept[group.pk]} for group in groups])


@router.post("/collections/{collection_id}/groups/clusters", response={202: JobOut})
def find_clusters(request: HttpRequest, collection_id: int, body: Clustering) -> Any:
    """For curators. Without a `count`, one that suits the members is chosen."""
    collection = fetch(request, Collection, collection_id, Role.CURATOR)
    return Status(202, start_clustering(collection, body.kind, body.count, user=signed_in(request)))


@router.get("/groups/{group_id}", response=GroupOut)
def get_group(request: HttpRequest, group_id: int) -> Any:
    return visible_group(request, group_id)[0]


@router.get("/groups/{group_id}/members", response=Page[MemberOut])
def list_members(
    request: HttpRequest,
    group_id: int,
    paging: Query[Paging],
    choices: Query[RankingChoices],
    q: str = "",
) -> Any:
    """Each with the phrases that set it apart from the others."""
    group, scope = visible_group(request, group_id)
    peers, settings = group_peers(scope, group), choices.within(scope)

    def ranked(members: list[Any]) -> Iterator[dict[str, Any]]:
        found = rankings_among(peers, [member.pk for member in members], settings)
        return ({"id": m.pk, "label": str(m), "ranking": found.get(m.pk)} for m in members)

    return page_of(request, paging, members_matching(scope, q, group, typing=False), ranked)


@router.get("/groups/{group_id}/themes", response=list[ThemeOut])
def list_themes(request: HttpRequest, group_id: int) -> Any:
    """The phrases that unite the members."""
    group, scope = visible_group(request, group_id)
    return uniting(group_peers(scope, group))


@router.patch("/groups/{group_id}", response=GroupOut)
def change_group(request: HttpRequest, group_id: int, body: GroupChanges) -> Any:
    """For curators. A group whose members are changed stops following its tag or search."""
    group = fetch(request, Group, group_id, Role.CURATOR)
    with transaction.atomic():
        if body.name is not None:
            changes.rename_group(group, body.name)
        changes.add_members(group, body.add)
        changes.remove_members(group, body.remove)
    return group


@router.delete("/groups/{group_id}", response={204: None})
def delete_group(request: HttpRequest, group_id: int, confirm: bool = False) -> Any:
    """For curators."""
    return delete_if_confirmed(fetch(request, Group, group_id, Role.CURATOR), confirm)

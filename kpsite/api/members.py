"""Who has which role in a collection. All of it is for managers."""

from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from corpus.access import fetch, signed_in
from corpus.invitations import invite, shared_url
from corpus.members import change_role
from corpus.models import Collection, Membership, Role
from corpus.models.accounts import MEMBER_ROLES
from kpsite.api.common import NO_CONTENT, Input, Page, Paging, page_of

router = Router(tags=["Members"])

ROLES = {Role(role).name.lower(): role for role, _ in MEMBER_ROLES}
RoleName: Any = Literal[tuple(ROLES)]


class MembershipOut(Schema):
    id: int
    username: str = Field(validation_alias="user.username")
    role: RoleName
    person_id: int | None = Field(description="The profile that is theirs, if any.")

    @staticmethod
    def resolve_role(member: Membership) -> str:
        return Role(member.role).name.lower()


class RoleIn(Input):
    role: RoleName


class InvitationOut(Schema):
    link: str = Field(description="It works once, within a week, and cannot be shown again.")


@router.get("/collections/{collection_id}/members", response=Page[MembershipOut])
def list_memberships(request: HttpRequest, collection_id: int, paging: Query[Paging]) -> Any:
    """For managers, like all calls about members."""
    members = fetch(request, Collection, collection_id, Role.MANAGER).memberships
    return page_of(request, paging, members.select_related("user").order_by("user__username"))


@router.post("/collections/{collection_id}/invitations", response={201: InvitationOut})
def invite_member(request: HttpRequest, collection_id: int, body: RoleIn) -> Any:
    collection = fetch(request, Collection, collection_id, Role.MANAGER)
    path = invite(collection, ROLES[body.role], signed_in(request))
    return Status(201, {"link": shared_url(request, path)})


@router.patch("/members/{member_id}", response=MembershipOut)
def change_member_role(request: HttpRequest, member_id: int, body: RoleIn) -> Any:
    change_role(member := fetch(request, Membership, member_id, Role.MANAGER), ROLES[body.role])
    return member


@router.delete("/members/{member_id}", response={204: None})
def remove_member(request: HttpRequest, member_id: int) -> Any:
    """Their work stays."""
    change_role(fetch(request, Membership, member_id, Role.MANAGER), None)
    return NO_CONTENT

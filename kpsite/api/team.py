"""Who has which role in a collection, and who may sign in. All of it is for managers.

Addresses and operation ids say "member", since programs that call the API depend on them.
"""

from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from corpus.access import fetch, signed_in, site_manager
from corpus.accounts import set_active
from corpus.models import Collection, Invitation, Role, Seat, User
from corpus.models.accounts import TEAM_ROLES
from corpus.team import change_role, invite, open_invitations, shared_url, unlink_profile
from corpus.views.accounts import managed_account
from kpsite.api.conventions import NO_CONTENT, Id, Input, Page, Paging, page_of

router = Router(tags=["Members"])

ROLES = {Role(role).name.lower(): role for role, _ in TEAM_ROLES}
RoleName: Any = Literal[tuple(ROLES)]


class SeatOut(Schema):
    id: int
    username: str = Field(validation_alias="user.username")
    role: RoleName
    person_id: int | None = Field(description="The profile that is theirs, if any.")
    is_active: bool = Field(validation_alias="user.is_active", description="False if disabled.")

    @staticmethod
    def resolve_role(seat: Seat) -> str:
        return seat.actual_role.name.lower()


class TeamOut(Page[SeatOut]):
    site_managers: list[str] = Field(description="They manage every collection, listed or not.")


class RoleIn(Input):
    role: RoleName


class InvitationIn(RoleIn):
    person_id: Id | None = Field(None, description="The profile that becomes theirs to correct.")


class InvitationOut(Schema):
    link: str = Field(description="It works once, within a week, and cannot be shown again.")


class UnusedInvitation(Schema):
    id: int
    role: RoleName
    person_id: int | None
    expires_at: datetime

    @staticmethod
    def resolve_role(invitation: Invitation) -> str:
        return Role(invitation.role).name.lower()


class AccountOut(Schema):
    id: int
    username: str
    is_active: bool
    is_site_manager: bool = Field(validation_alias="is_superuser")


class AccountIn(Input):
    is_active: bool


@router.get("/collections/{collection_id}/members", response=TeamOut)
def list_memberships(request: HttpRequest, collection_id: int, paging: Query[Paging]) -> Any:
    """For managers, like all calls about the team."""
    seats = fetch(request, Collection, collection_id, Role.MANAGER).seats
    page = page_of(request, paging, seats.select_related("user").order_by("user__username"))
    return page | {"site_managers": [user.username for user in User.objects.site_managers()]}


@router.patch("/members/{member_id}", response=SeatOut)
def change_member_role(request: HttpRequest, member_id: int, body: RoleIn) -> Any:
    """A manager of the site can be neither demoted nor removed."""
    change_role(seat := fetch(request, Seat, member_id, Role.MANAGER), ROLES[body.role])
    return seat


@router.delete("/members/{member_id}", response={204: None})
def remove_member(request: HttpRequest, member_id: int) -> Any:
    """Their work stays."""
    change_role(fetch(request, Seat, member_id, Role.MANAGER), None)
    return NO_CONTENT


@router.delete("/members/{member_id}/profile", response={204: None})
def unlink_member(request: HttpRequest, member_id: int) -> Any:
    """The profile stops being theirs. Their role and their corrections stay."""
    unlink_profile(fetch(request, Seat, member_id, Role.MANAGER))
    return NO_CONTENT


@router.get("/collections/{collection_id}/invitations", response=Page[UnusedInvitation])
def list_invitations(request: HttpRequest, collection_id: int, paging: Query[Paging]) -> Any:
    collection = fetch(request, Collection, collection_id, Role.MANAGER)
    return page_of(request, paging, open_invitations().filter(collection=collection).order_by("pk"))


@router.post("/collections/{collection_id}/invitations", response={201: InvitationOut})
def invite_member(request: HttpRequest, collection_id: int, body: InvitationIn) -> Any:
    collection = fetch(request, Collection, collection_id, Role.MANAGER)
    people = collection.people.current()
    person = fetch(request, people, body.person_id, Role.MANAGER) if body.person_id else None
    path = invite(collection, ROLES[body.role], signed_in(request), person)
    return Status(201, {"link": shared_url(request, path)})


@router.delete("/invitations/{invitation_id}", response={204: None})
def revoke_invitation(request: HttpRequest, invitation_id: int) -> Any:
    fetch(request, Invitation, invitation_id, Role.MANAGER).delete()
    return NO_CONTENT


@router.get("/accounts", response=Page[AccountOut])
def list_accounts(request: HttpRequest, paging: Query[Paging]) -> Any:
    """For a manager of the site."""
    site_manager(request)
    return page_of(request, paging, User.objects.registered())


@router.patch("/accounts/{account_id}", response=AccountOut)
def disable_or_enable_account(request: HttpRequest, account_id: int, body: AccountIn) -> Any:
    """For a manager of the site. Disabling ends its logins, tokens and unused invitations."""
    set_active(user := managed_account(request, account_id), body.is_active, signed_in(request))
    return user

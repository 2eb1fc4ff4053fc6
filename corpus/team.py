"""A collection's team: who is on it, in which role, and the one-time links by which people join.

Such a link also makes the site's first account.
"""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from common.errors import InputError
from corpus.accounts import hash_token
from corpus.models import Collection, Invitation, Person, Role, Seat, User

VALID_FOR = timedelta(days=7)


@transaction.atomic
def create_collection(user: User, name: str, description: str = "") -> Collection:
    collection = Collection.objects.create(name=name, description=description)
    Seat.objects.create(collection=collection, user=user, role=Role.MANAGER)
    return collection


def check_change(seat: Seat, role: int | None) -> None:
    if role == Role.MANAGER:
        return
    if seat.user.is_superuser:
        raise InputError(
            f"{seat.user} manages the site, and so every collection. That cannot be changed here."
        )
    managing = Q(role=Role.MANAGER) | Q(user__is_superuser=True)
    if list(seat.collection.seats.filter(managing, user__is_active=True)) == [seat]:
        raise InputError("A collection needs a manager. Make someone else one first.")


@transaction.atomic
def change_role(seat: Seat, role: int | None) -> None:
    """With no role, the user leaves the team. Their work stays."""
    # Or two managers could each count on the other, and both step down.
    list(seat.collection.seats.select_for_update().order_by("pk"))
    check_change(seat, role)
    if role != Role.MANAGER:
        # Otherwise a link that they made earlier would let them back in.
        seat.collection.invitations.filter(created_by=seat.user).delete()
    if role is None:
        seat.delete()
    else:
        seat.role = role
        seat.save(update_fields=["role"])


def unlink_profile(seat: Seat) -> None:
    """The corrections that they made stay."""
    seat.person = None
    seat.save(update_fields=["person"])


def shared_url(request: HttpRequest, path: str) -> str:
    """An address that also works for colleagues, even if we came in through localhost."""
    return settings.SHARED_URL + path if settings.SHARED_URL else request.build_absolute_uri(path)


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def invite(
    collection: Collection | None, role: int, by: User | None, person: Person | None = None
) -> str:
    """The new invitation's path. Only its hash is stored, so it can be shown only now."""
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(
        collection=collection,
        role=role,
        person=person,
        created_by=by,
        token_hash=hash_token(token),
        expires_at=timezone.now() + VALID_FOR,
    )
    return reverse("join", args=[token])


@transaction.atomic
def first_account_path() -> str | None:
    Invitation.objects.filter(collection=None).delete()
    if User.objects.site_managers().exists():
        return None
    return invite(None, Role.MANAGER, None)


def seat_of(user: User, invitation: Invitation) -> Seat | None:
    return user.seats.filter(collection=invitation.collection).first()


def role_after(invitation: Invitation, user: User | None) -> Role:
    """Nobody loses a role by an invitation."""
    if not user:
        return Role(invitation.role)
    seat = seat_of(user, invitation)
    return user.role_given(max(invitation.role, seat.role if seat else Role.PUBLIC))


def displaced_profile(invitation: Invitation, user: User) -> Person | None:
    """An account has one profile in a collection, so taking another means giving this one up."""
    own = (seat := seat_of(user, invitation)) and seat.person
    return own if own and invitation.person and own != invitation.person else None


@transaction.atomic
def accept(invitation: Invitation, user: User, giving_up: str = "") -> None:
    """Use the invitation up. The user may be new. `giving_up` is the id of their own profile."""
    if not open_invitations().filter(pk=invitation.pk).delete()[0]:
        raise InputError("This link has just been used. Ask for a new one.")
    user.is_superuser |= invitation.collection is None
    user.save()
    if (own := displaced_profile(invitation, user)) and giving_up != str(own.pk):
        raise InputError(f"Your account is linked to the profile of {own}. Nothing was changed.")
    if invitation.collection:
        seat, _ = Seat.objects.get_or_create(
            collection=invitation.collection, user=user, defaults={"role": invitation.role}
        )
        seat.role = max(seat.role, invitation.role)
        seat.person = invitation.person or seat.person
        seat.save()

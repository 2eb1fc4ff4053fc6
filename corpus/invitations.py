"""One-time links: into a collection, or to the site's first account."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from corpus.errors import InputError
from corpus.models import Collection, Invitation, Membership, Person, Role, User

VALID_FOR = timedelta(days=7)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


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


def membership_of(user: User, invitation: Invitation) -> Membership | None:
    return user.memberships.filter(collection=invitation.collection).first()


def role_after(invitation: Invitation, user: User | None) -> Role:
    """Nobody loses a role by an invitation."""
    if not user:
        return Role(invitation.role)
    member = membership_of(user, invitation)
    return user.role_given(max(invitation.role, member.role if member else Role.PUBLIC))


def displaced_profile(invitation: Invitation, user: User) -> Person | None:
    """An account has one profile in a collection, so taking another means giving this one up."""
    own = (member := membership_of(user, invitation)) and member.person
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
        member, _ = Membership.objects.get_or_create(
            collection=invitation.collection, user=user, defaults={"role": invitation.role}
        )
        member.role = max(member.role, invitation.role)
        member.person = invitation.person or member.person
        member.save()

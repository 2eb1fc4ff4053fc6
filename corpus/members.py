"""Making collections, and changing who belongs to them."""

from django.db import transaction
from django.db.models import Q

from corpus.errors import InputError
from corpus.models import Collection, Membership, Role, User


@transaction.atomic
def create_collection(user: User, name: str, description: str = "") -> Collection:
    collection = Collection.objects.create(name=name, description=description)
    Membership.objects.create(collection=collection, user=user, role=Role.MANAGER)
    return collection


def check_change(member: Membership, role: int | None) -> None:
    if role == Role.MANAGER:
        return
    if member.user.is_superuser:
        raise InputError(
            f"{member.user} manages the site, and so every collection. That cannot be changed here."
        )
    managing = Q(role=Role.MANAGER) | Q(user__is_superuser=True)
    if list(member.collection.memberships.filter(managing, user__is_active=True)) == [member]:
        raise InputError("A collection needs a manager. Make someone else one first.")


@transaction.atomic
def change_role(member: Membership, role: int | None) -> None:
    """With no role, the member is removed. Their work stays."""
    # Or two managers could each count on the other, and both step down.
    list(member.collection.memberships.select_for_update().order_by("pk"))
    check_change(member, role)
    if role != Role.MANAGER:
        # Otherwise a link that they made earlier would let them back in.
        member.collection.invitations.filter(created_by=member.user).delete()
    if role is None:
        member.delete()
    else:
        member.role = role
        member.save(update_fields=["role"])


def unlink_profile(member: Membership) -> None:
    """The corrections that they made stay."""
    member.person = None
    member.save(update_fields=["person"])

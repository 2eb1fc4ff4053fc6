"""Making collections, and changing who belongs to them."""

from django.db import transaction

from corpus.errors import InputError
from corpus.models import Collection, Membership, Role, User


@transaction.atomic
def create_collection(user: User, name: str, description: str = "") -> Collection:
    collection = Collection.objects.create(name=name, description=description)
    Membership.objects.create(collection=collection, user=user, role=Role.MANAGER)
    return collection


@transaction.atomic
def change_role(member: Membership, role: int | None) -> None:
    """With no role, the member is removed. Their work stays."""
    managers = member.collection.memberships.select_for_update().filter(role=Role.MANAGER)
    if role != Role.MANAGER:
        if list(managers) == [member]:
            raise InputError("A collection needs a manager. Make someone else one first.")
        # Otherwise a link that they made earlier would let them back in.
        member.collection.invitations.filter(created_by=member.user).delete()
    if role is None:
        member.delete()
    else:
        member.role = role
        member.save()

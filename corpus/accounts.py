"""What the site's manager does to an account: a new password, disabling and enabling."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from corpus.errors import InputError
from corpus.models import Invitation, User


def end_access(user: User) -> None:
    """Everything that lets somebody in without this account's password."""
    live = Session.objects.filter(expire_date__gt=timezone.now())
    own = [
        each.pk for each in live.iterator() if each.get_decoded().get(SESSION_KEY) == str(user.pk)
    ]
    Session.objects.filter(pk__in=own).delete()
    user.api_tokens.all().delete()
    Invitation.objects.filter(created_by=user).delete()


@transaction.atomic
def replace_password(user: User, password: str) -> None:
    """Whoever knew the old one may have signed in, or made a token or an invitation."""
    user.set_password(password)
    user.save(update_fields=["password"])
    end_access(user)


def check_disabling(user: User, by: User) -> None:
    if user == by:
        raise InputError("You cannot disable your own account.")


@transaction.atomic
def set_active(user: User, is_active: bool, by: User) -> None:
    """Roles and work stay. Enabling brings back no session, token or invitation."""
    if is_active:
        user.end_lock_out()
    else:
        check_disabling(user, by)
        end_access(user)
    user.is_active = is_active
    user.save(update_fields=["is_active"])

"""An account's ways in: its password, its personal tokens, and whether it is enabled."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from common.errors import InputError
from corpus.models import ApiToken, Invitation, User

# Noting every use would turn each read into a write.
USE_NOTED_EVERY = timedelta(minutes=5)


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


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue_token(user: User, name: str) -> str:
    """Only its hash is stored, so it can be shown only now."""
    secret = f"kp_{secrets.token_urlsafe(32)}"
    user.api_tokens.create(name=name, token_hash=hash_token(secret))
    return secret


def token_sent_with(request: HttpRequest) -> ApiToken | None:
    """Looked up once, since a call's admission also depends on it."""
    if "api_token" not in vars(request):
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        valid = ApiToken.objects.filter(user__is_active=True).select_related("user")
        sent = valid.filter(token_hash=hash_token(secret.strip()))
        vars(request)["api_token"] = sent.first() if scheme.lower() == "bearer" else None
    return vars(request)["api_token"]

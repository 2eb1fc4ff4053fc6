"""Personal tokens: making them, their page, and knowing a caller by one."""

import secrets
from datetime import timedelta

from django import forms
from django.contrib import messages
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from ninja.security import HttpBearer

from corpus.access import Visitor, signed_in
from corpus.invitations import hash_token, shared_url
from corpus.models import ApiToken, User
from corpus.search import containing
from corpus.views.forms import posted
from corpus.views.pages import ask_first, paged, query_of, render_page, show_once

# Noting every use would turn each read into a write.
USE_NOTED_EVERY = timedelta(minutes=5)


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


class PersonalToken(HttpBearer):
    """A call without a token is an anonymous reader's.

    The session cookie never counts, so another site cannot make a browser call in its user's name.
    """

    def __call__(self, request: HttpRequest) -> Visitor | None:
        request.user = AnonymousUser()
        return super().__call__(request) if self.header in request.headers else request.user

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if not (found := token_sent_with(request)):
            return None
        now = timezone.now()
        if not found.used_at or now - found.used_at > USE_NOTED_EVERY:
            ApiToken.objects.filter(pk=found.pk).update(used_at=now)
        request.user = found.user
        return found.user


class TokenForm(forms.Form):
    name = forms.CharField(label="What will use it?", label_suffix="", max_length=100)


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), posted(TokenForm, request)
    if form.is_valid():
        secret = issue_token(user, form.cleaned_data["name"])
        address = shared_url(request, reverse("api:list_collections"))
        show_once(request, "kpsite/new_token.html", {"secret": secret, "address": address})
        return redirect("tokens")
    page = paged(request, user.api_tokens.filter(containing(query_of(request), "name")))
    return render_page(request, "kpsite/tokens.html", {"form": form, "page": page})


def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(signed_in(request).api_tokens, pk=pk)
    if request.method == "POST":
        token.delete()
        messages.success(request, f"Revoked “{token}”.")
        return redirect("tokens")
    consequence = "Any program that uses it stops working, until you give it a new one."
    return ask_first(request, f"Revoke “{token}”?", consequence, "Revoke", reverse("tokens"))

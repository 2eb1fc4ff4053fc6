"""Signing up, one's own account and tokens, and the site manager's list of accounts."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from common.forms import posted
from common.pages import ask_first, paged, query_of, render_page, show_once
from common.search import containing
from corpus import team
from corpus.access import signed_in, site_manager
from corpus.accounts import check_disabling, hash_token, issue_token, replace_password, set_active
from corpus.forms import AccountForm, TokenForm
from corpus.models import User
from corpus.team import shared_url

BACKEND = "django.contrib.auth.backends.ModelBackend"


def login_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Failed logins count together, whatever the letter case of the name."""
    return str((credentials or request.POST).get("username", "")).casefold().replace("\0", "")


def join(request: HttpRequest, token: str) -> HttpResponse:
    token_hash = hash_token(token)
    invitation = team.open_invitations().filter(token_hash=token_hash).first()
    if not invitation:
        message = "This link has been used or has expired. Ask for a new one."
        return render(request, "400.html", {"message": message}, status=404)
    user = request.user if isinstance(request.user, User) else None
    form = None if user else posted(AccountForm, request)
    if form and form.is_valid():
        user = form.save(commit=False)
    if user and request.method == "POST":
        team.accept(invitation, user, request.POST.get("giving_up", ""))
        login(request, user, BACKEND)
        return redirect(invitation.person or invitation.collection or "home")
    context = {
        "invitation": invitation,
        "form": form,
        "role": team.role_after(invitation, user),
        "displaced": user and team.displaced_profile(invitation, user),
    }
    return render(request, "corpus/join.html", context)


def account(request: HttpRequest) -> HttpResponse:
    form = posted(PasswordChangeForm, request, user=signed_in(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("account")
    return render(request, "corpus/account.html", {"form": form})


def accounts(request: HttpRequest) -> HttpResponse:
    site_manager(request)
    users = User.objects.registered().filter(containing(query_of(request), "username"))
    return render_page(request, "corpus/accounts.html", {"page": paged(request, users)})


def managed_account(request: HttpRequest, pk: int) -> User:
    site_manager(request)
    return get_object_or_404(User.objects.registered(), pk=pk)


def reset_password(request: HttpRequest, pk: int) -> HttpResponse:
    user = managed_account(request, pk)
    form = posted(SetPasswordForm, request, user=user)
    if form.is_valid():
        replace_password(user, form.cleaned_data["new_password1"])
        if user == request.user:
            login(request, user, BACKEND)
        state = "can sign in with it now" if user.is_active else "is still disabled"
        messages.success(request, f"{user} has a new password, and {state}.")
        return redirect("accounts")
    context = {
        "form": form,
        "heading": f"New password for {user}",
        "lead": "It ends a lock-out, and their logins, API tokens and unused invitation links.",
        "action": "Set password",
    }
    return render(request, "components/form_page.html", context)


def disable(request: HttpRequest, pk: int) -> HttpResponse:
    user, by = managed_account(request, pk), signed_in(request)
    if request.method == "POST":
        set_active(user, False, by)
        messages.success(request, f"{user} is disabled, and signed out everywhere.")
        return redirect("accounts")
    check_disabling(user, by)
    consequence = (
        "They are signed out at once and cannot sign in. Their API tokens and unused invitation "
        "links are revoked. Their work and their roles stay, and you can enable the account again."
    )
    return ask_first(request, f"Disable {user}?", consequence, "Disable", reverse("accounts"))


@require_POST
def enable(request: HttpRequest, pk: int) -> HttpResponse:
    set_active(user := managed_account(request, pk), True, signed_in(request))
    messages.success(request, f"{user} can sign in again.")
    return redirect("accounts")


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), posted(TokenForm, request)
    if form.is_valid():
        secret = issue_token(user, form.cleaned_data["name"])
        address = shared_url(request, reverse("api:list_collections"))
        show_once(request, "corpus/new_token.html", {"secret": secret, "address": address})
        return redirect("tokens")
    page = paged(request, user.api_tokens.filter(containing(query_of(request), "name")))
    return render_page(request, "corpus/tokens.html", {"form": form, "page": page})


def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(signed_in(request).api_tokens, pk=pk)
    if request.method == "POST":
        token.delete()
        messages.success(request, f"Revoked “{token}”.")
        return redirect("tokens")
    consequence = "Any program that uses it stops working, until you give it a new one."
    return ask_first(request, f"Revoke “{token}”?", consequence, "Revoke", reverse("tokens"))

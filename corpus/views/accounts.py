from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import (
    AuthenticationForm,
    PasswordChangeForm,
    SetPasswordForm,
    UserCreationForm,
)
from django.forms import TextInput, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from corpus import invitations
from corpus.access import signed_in, site_manager
from corpus.accounts import check_disabling, replace_password, set_active
from corpus.models import User
from corpus.search import containing
from corpus.views.forms import posted
from corpus.views.pages import ask_first, paged, query_of, render_page

BACKEND = "django.contrib.auth.backends.ModelBackend"


class AccountForm(UserCreationForm):
    class Meta:
        model = User
        fields = ("username",)
        help_texts = {"username": "Letters, digits and @ . + - _"}
        widgets = {"username": TextInput({"autocomplete": "username", "autocapitalize": "none"})}

    def clean_username(self) -> str:
        if User.objects.named(name := self.cleaned_data["username"]).exists():
            raise ValidationError("That username is taken.")
        return name


class LoginForm(AuthenticationForm):
    def get_invalid_login_error(self) -> ValidationError:
        """Only somebody who knows its password learns that an account is disabled."""
        named = User.objects.named(self.cleaned_data["username"]).filter(is_active=False)
        if any(user.check_password(self.cleaned_data["password"]) for user in named):
            return ValidationError("This account is disabled. The site’s manager can enable it.")
        return ValidationError("That username and password do not match.")


def login_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Failed logins count together, whatever the letter case of the name."""
    return str((credentials or request.POST).get("username", "")).casefold().replace("\0", "")


def join(request: HttpRequest, token: str) -> HttpResponse:
    token_hash = invitations.hash_token(token)
    invitation = invitations.open_invitations().filter(token_hash=token_hash).first()
    if not invitation:
        message = "This link has been used or has expired. Ask for a new one."
        return render(request, "400.html", {"message": message}, status=404)
    user = request.user if isinstance(request.user, User) else None
    form = None if user else posted(AccountForm, request)
    if form and form.is_valid():
        user = form.save(commit=False)
    if user and request.method == "POST":
        invitations.accept(invitation, user, request.POST.get("giving_up", ""))
        login(request, user, BACKEND)
        return redirect(invitation.person or invitation.collection or "home")
    context = {
        "invitation": invitation,
        "form": form,
        "role": invitations.role_after(invitation, user),
        "displaced": user and invitations.displaced_profile(invitation, user),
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

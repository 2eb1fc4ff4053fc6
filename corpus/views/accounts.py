from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.forms import TextInput
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus import invitations
from corpus.access import signed_in, site_manager
from corpus.models import ApiToken, User
from corpus.views.forms import posted
from corpus.views.pages import paged, query_of, render_page


class AccountForm(UserCreationForm):
    class Meta:
        model = User
        fields = ("username",)
        help_texts = {"username": "Letters, digits and @ . + - _"}
        widgets = {"username": TextInput({"autocomplete": "username", "autocapitalize": "none"})}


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
        invitations.accept(invitation, user)
        login(request, user, "django.contrib.auth.backends.ModelBackend")
        return redirect(invitation.person or invitation.collection or "home")
    return render(request, "corpus/join.html", {"invitation": invitation, "form": form})


def account(request: HttpRequest) -> HttpResponse:
    form = posted(PasswordChangeForm, request, user=signed_in(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("account")
    return render(request, "corpus/account.html", {"form": form})


def accounts(request: HttpRequest) -> HttpResponse:
    site_manager(request)
    users = User.objects.filter(username__icontains=query_of(request)).order_by("username")
    return render_page(request, "corpus/accounts.html", {"page": paged(request, users)})


def reset_password(request: HttpRequest, pk: int) -> HttpResponse:
    site_manager(request)
    user = get_object_or_404(User, pk=pk)
    form = posted(SetPasswordForm, request, user=user)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        ApiToken.objects.filter(user=user).delete()
        messages.success(request, f"{user} has a new password. Their logins and tokens have ended.")
        return redirect("accounts")
    context = {"form": form, "heading": f"New password for {user}", "action": "Set password"}
    return render(request, "components/form_page.html", context)

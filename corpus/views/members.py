from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from corpus.access import fetch, signed_in
from corpus.invitations import invite, open_invitations, shared_url
from corpus.members import change_role
from corpus.models import Collection, Invitation, Membership, Role
from corpus.models.accounts import MEMBER_ROLES
from corpus.views.forms import posted
from corpus.views.pages import paged, query_of, render_page


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=MEMBER_ROLES, coerce=int, initial=Role.ANNOTATOR)


def members(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    form = posted(RoleForm, request)
    link = None
    if form.is_valid():
        path = invite(collection, form.cleaned_data["role"], signed_in(request))
        link = shared_url(request, path)
    found = collection.memberships.filter(user__username__icontains=query_of(request))
    context = {
        "form": form,
        "link": link,
        "roles": MEMBER_ROLES,
        "page": paged(request, found.select_related("user").order_by("user__username")),
        "invitations": open_invitations().filter(collection=collection).order_by("pk"),
    }
    return render_page(request, "corpus/members.html", context)


@require_POST
def change_member(request: HttpRequest, pk: int) -> HttpResponse:
    member = fetch(request, Membership, pk, Role.MANAGER)
    form = RoleForm(request.POST)
    if "remove" in request.POST:
        change_role(member, None)
        messages.success(request, f"{member.user} was removed. Their work stays.")
    elif form.is_valid():
        change_role(member, form.cleaned_data["role"])
        messages.success(request, f"{member.user} is now: {member.get_role_display()}.")
    if member.user == request.user:
        return redirect("home")
    return redirect("members", member.collection_id)


@require_POST
def revoke_invitation(request: HttpRequest, pk: int) -> HttpResponse:
    invitation = fetch(request, Invitation, pk, Role.MANAGER)
    invitation.delete()
    return redirect("members", invitation.collection_id)

"""The Team page: who is on it, the profiles that are theirs, and invitations."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from common.errors import InputError
from common.forms import posted
from common.pages import ask_first, paged, query_of, render_page, show_once
from common.search import containing
from corpus.access import access_of, fetch, signed_in
from corpus.forms import RoleForm
from corpus.models import Collection, Invitation, Person, Role, Seat, User
from corpus.models.accounts import TEAM_ROLES
from corpus.team import (
    change_role,
    check_change,
    invite,
    open_invitations,
    shared_url,
    unlink_profile,
)


def _team_page(request: HttpRequest) -> str:
    return reverse("members", args=[access_of(request).collection.pk])


def _make_link(request: HttpRequest, role: int, person: Person | None = None) -> HttpResponse:
    collection = access_of(request).collection
    context: dict[str, object] = {"role": Role(role), "person": person}
    if person:
        context["owners"] = User.objects.filter(seats__person=person).order_by("username")
        context["earlier"] = open_invitations().filter(person=person).count()
    context["link"] = shared_url(request, invite(collection, role, signed_in(request), person))
    show_once(request, "components/one_time_link.html", context)
    return redirect(_team_page(request))


@never_cache
def team(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    form = posted(RoleForm, request)
    if form.is_valid():
        return _make_link(request, form.cleaned_data["role"])
    found = collection.seats.filter(containing(query_of(request), "user__username"))
    invitations = open_invitations().filter(collection=collection)
    context = {
        "form": form,
        "roles": TEAM_ROLES,
        "page": paged(request, found.select_related("user", "person").order_by("user__username")),
        "site_managers": User.objects.site_managers().exclude(seats__collection=collection),
        "invitations": invitations.select_related("person", "created_by").order_by("pk"),
    }
    return render_page(request, "corpus/team.html", context)


@require_POST
def invite_owner(request: HttpRequest, pk: int) -> HttpResponse:
    person = fetch(request, Person.objects.current(), pk, Role.MANAGER)
    return _make_link(request, Role.VIEWER, person)


@require_POST
def change_seat(request: HttpRequest, pk: int) -> HttpResponse:
    seat, form = fetch(request, Seat, pk, Role.MANAGER), RoleForm(request.POST)
    if not form.is_valid():
        raise InputError("Choose one of the roles.")
    role = Role(form.cleaned_data["role"])
    steps_down = seat.user == request.user and role != Role.MANAGER
    if steps_down and "agreed" not in request.POST:
        check_change(seat, role)
        question = f"Change your own role to {role.label.lower()}?"
        consequence = "Only another manager can make you a manager again."
        back = _team_page(request)
        return ask_first(request, question, consequence, "Step down", back, role=role, agreed=True)
    change_role(seat, role)
    messages.success(request, f"{seat.user} is now: {role.label}.")
    return redirect(seat.collection if steps_down else _team_page(request))


def remove_seat(request: HttpRequest, pk: int) -> HttpResponse:
    seat = fetch(request, Seat, pk, Role.MANAGER)
    if request.method == "POST":
        change_role(seat, None)
        messages.success(request, f"{seat.user} was removed. Their work stays.")
        return redirect("home" if seat.user == request.user else _team_page(request))
    check_change(seat, None)
    question = f"Remove {seat.user} from “{seat.collection}”?"
    profile = f", and their link to the profile of {seat.person}" if seat.person else ""
    consequence = (
        f"They lose their role at once{profile}. Their work stays. "
        "To come back, they need a new invitation."
    )
    return ask_first(request, question, consequence, "Remove", _team_page(request))


def unlink_seat(request: HttpRequest, pk: int) -> HttpResponse:
    seat = fetch(request, Seat, pk, Role.MANAGER)
    if not (person := seat.person):
        messages.info(request, f"{seat.user} is not linked to a profile.")
    elif request.method == "POST":
        unlink_profile(seat)
        messages.success(request, f"{seat.user} is no longer linked to the profile of {person}.")
    else:
        question = f"Unlink {seat.user} from the profile of {person}?"
        consequence = "It stops being theirs to correct. Their role and their corrections stay."
        return ask_first(request, question, consequence, "Unlink", _team_page(request))
    return redirect(_team_page(request))


def revoke_invitation(request: HttpRequest, pk: int) -> HttpResponse:
    invitation = fetch(request, Invitation, pk, Role.MANAGER)
    if request.method == "POST":
        invitation.delete()
        messages.success(request, "The link no longer works.")
        return redirect(_team_page(request))
    invited = invitation.person or f"a new {invitation.get_role_display().lower()}"
    question, consequence = f"Revoke the link for {invited}?", "Whoever has it can no longer join."
    return ask_first(request, question, consequence, "Revoke", _team_page(request))

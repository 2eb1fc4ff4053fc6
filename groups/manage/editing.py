"""The pages on which curators make, change and delete groups."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from corpus.access import fetch
from corpus.batches import in_batches
from corpus.errors import InputError
from corpus.models import Collection, Role
from corpus.views.forms import posted, refusals_on
from corpus.views.pages import confirm_deletion, paged, paged_matches, query_of, render_page
from groups.manage.changes import (
    add_members,
    added_by_hand,
    drop_added,
    remove_members,
    rename_group,
)
from groups.manage.forms import WAYS, RenameForm
from groups.manage.membership import ROWS_A_WRITE, members_by_rule
from groups.models import Group, Kind, Origin
from groups.store.finding import MEMBERS_COUNTED, members_matching
from groups.store.scope import Scope, as_id

FOUND_AT_ONCE = 10


def group_new(request: HttpRequest, pk: int) -> HttpResponse:
    fetch(request, Collection, pk, Role.CURATOR)
    scope = Scope.of(request, request.GET.get("kind", Kind.DOCUMENT))
    way = request.GET.get("way", "search")
    if way not in WAYS:
        raise InputError(f"The ways to make a group are {', '.join(WAYS)}.")
    if "drop_added" in request.POST:
        return remove_added(request, scope)
    member = scope.member(request.GET["member"]) if "member" in request.GET else None
    options = {"scope": scope, "initial": {"member": member and member.pk}}
    form = posted(WAYS[way], request, asker=request, **options)
    if form.is_valid():
        with refusals_on(form):
            made = form.make(**form.cleaned_data)
            return redirect(made) if isinstance(made, str) else made
    context = {"form": form, "way": way, "ways": {name: each.label for name, each in WAYS.items()}}
    context |= {"scope": scope, "kinds": Kind.choices, "member": member}
    if way == "nearest" and not member:
        found = members_matching(scope, query_of(request))
        context["page"] = paged_matches(request, found, FOUND_AT_ONCE, MEMBERS_COUNTED)
    if words := request.GET.get("words", "").strip():
        matches = members_by_rule(scope, Origin.SEARCH, words)
        context |= {"match_count": matches.count(), "matches": matches[:FOUND_AT_ONCE]}
    return render_page(request, "groups/new.html", context)


def remove_added(request: HttpRequest, scope: Scope) -> HttpResponse:
    """The answer to the question that a table asks about members that were added by hand."""
    rows = added_by_hand(scope.groups().filter(origin=Origin.TABLE))
    for ids in in_batches(map(as_id, request.POST["drop_added"].split()), ROWS_A_WRITE):
        drop_added(rows.filter(pk__in=ids))
    messages.success(request, "The members that the table does not name were removed.")
    return redirect("groups", scope.collection.pk)


def group_members(request: HttpRequest, pk: int) -> HttpResponse:
    group = fetch(request, Group, pk, Role.CURATOR)
    scope, query = Scope.of(request, group.kind), query_of(request)
    naming = RenameForm(request.POST if "name" in request.POST else None)
    if naming.is_valid():
        with refusals_on(naming, "name"):
            rename_group(group, naming.cleaned_data["name"])
    if request.method == "POST" and not naming.errors:
        change(request, scope, group)
        if "HX-Request" not in request.headers:
            return redirect(request.get_full_path())
    others = members_matching(scope, query).exclude(memberships__group=group)
    context = {
        "group": group,
        "naming": naming,
        "size": scope.members(group).count(),
        "page": paged(request, members_matching(scope, query, group)),
        "found": others[:FOUND_AT_ONCE],
        "found_count": all_matching(scope, query).exclude(memberships__group=group).count(),
    }
    return render_page(request, "groups/members.html", context)


def all_matching(scope: Scope, query: str) -> QuerySet[Any]:
    """Those that one press adds unseen, so "art" must not bring in "artificial"."""
    return members_matching(scope, query, typing=False) if query else scope.members().none()


def change(request: HttpRequest, scope: Scope, group: Group) -> None:
    if "add" in request.POST:
        add_members(group, map(as_id, request.POST.getlist("add")))
    if "add_found" in request.POST:
        add_members(group, all_matching(scope, query_of(request)).values_list("pk", flat=True))
    if "drop" in request.POST:
        remove_members(group, map(as_id, request.POST.getlist("drop")))


def group_delete(request: HttpRequest, pk: int) -> HttpResponse:
    group = fetch(request, Group, pk, Role.CURATOR)
    return confirm_deletion(request, group, reverse("groups", args=[group.collection_id]))

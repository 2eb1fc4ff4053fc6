"""The pages on which curators make, change and delete groups."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from corpus.access import fetch
from corpus.errors import InputError
from corpus.models import Collection, Role
from corpus.views.forms import posted, refusals_on
from corpus.views.pages import confirm_deletion, paged, paged_matches, query_of, render_page
from groups.manage.changes import add_members, remove_members, rename_group
from groups.manage.forms import WAYS
from groups.manage.membership import members_by_rule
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
    member = scope.member(request.GET["member"]) if "member" in request.GET else None
    options = {"scope": scope, "initial": {"member": member and member.pk}}
    form = posted(WAYS[way], request, asker=request, **options)
    if form.is_valid():
        with refusals_on(form):
            return redirect(form.make(**form.cleaned_data))
    context = {"form": form, "way": way, "ways": {name: each.label for name, each in WAYS.items()}}
    context |= {"scope": scope, "kinds": Kind.choices, "member": member}
    if way == "nearest" and not member:
        found = members_matching(scope, query_of(request))
        context["page"] = paged_matches(request, found, FOUND_AT_ONCE, MEMBERS_COUNTED)
    if words := request.GET.get("words", "").strip():
        matches = members_by_rule(scope, Origin.SEARCH, words)
        context |= {"match_count": matches.count(), "matches": matches[:FOUND_AT_ONCE]}
    return render_page(request, "groups/new.html", context)


def group_members(request: HttpRequest, pk: int) -> HttpResponse:
    group = fetch(request, Group, pk, Role.CURATOR)
    scope, query = Scope.of(request, group.kind), query_of(request)
    if request.method == "POST":
        change(request, scope, group)
        if "HX-Request" not in request.headers:
            return redirect(request.get_full_path())
    others = members_matching(scope, query).exclude(memberships__group=group)
    context = {
        "group": group,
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
    if "name" in request.POST:
        rename_group(group, request.POST["name"].replace("\0", ""))
    if "add" in request.POST:
        add_members(group, map(as_id, request.POST.getlist("add")))
    if "add_found" in request.POST:
        add_members(group, all_matching(scope, query_of(request)).values_list("pk", flat=True))
    if "drop" in request.POST:
        remove_members(group, map(as_id, request.POST.getlist("drop")))


def group_delete(request: HttpRequest, pk: int) -> HttpResponse:
    group = fetch(request, Group, pk, Role.CURATOR)
    return confirm_deletion(request, group, reverse("groups", args=[group.collection_id]))

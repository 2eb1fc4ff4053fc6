"""The list of groups, a group's page, and the pages on which curators make and change them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.contrib import messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from common.batches import in_batches
from common.downloads import csv_download
from common.errors import InputError
from common.forms import posted, refusals_on
from common.pages import confirm_deletion, paged, paged_matches, query_of, render_page
from common.search import containing
from corpus.access import access_of, fetch
from corpus.models import Collection, Job, Role
from corpus.models.jobs import JobQuerySet
from groups.changes import add_members, added_by_hand, drop_added, remove_members, rename_group
from groups.forms import WAYS, RenameForm
from groups.knowledge import GROUPS, NotReady
from groups.members import MEMBERS_COUNTED, Scope, as_id, members_matching, visible_groups
from groups.membership import ROWS_A_WRITE, members_by_rule
from groups.methods.table import GroupSettings
from groups.models import Group, GroupMember, Kind, Origin
from groups.origins import CLUSTERS_JOB
from groups.overviews import Cell, heat_map_rows, heat_rows, is_stored, phrase_rows, uniting
from groups.peer_sets import PeerSet, group_peers
from groups.phrases.ranking import Ranking
from groups.rankings import (
    check_usable,
    is_usable,
    lag_of,
    offered_methods,
    rankings_among,
    settings_from,
)

MEMBERS_A_PAGE = 20
FOUND_AT_ONCE = 10


class HeatMapRow(NamedTuple):
    member: Any
    ranking: Ranking | None
    cells: list[Cell]


def group_list(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.PUBLIC)
    public = not access_of(request).view
    groups = visible_groups(collection, public).filter(containing(query_of(request), "name"))
    page = paged(request, groups)
    counted = Q(person=None) | Q(
        person__listed=True, **({"person__withheld": False} if public else {})
    )
    members = GroupMember.objects.filter(group__in=[group.pk for group in page])
    tallies = members.values("group").annotate(shown=Count("pk", filter=counted), all=Count("pk"))
    sizes = {row["group"]: row for row in tallies}
    for group in page:
        size = sizes.get(group.pk, {"shown": 0, "all": 0})
        group.size = size["shown"]
        # Stored themes draw on every member, even one who has opted out.
        group.shown_themes = [] if public and size["shown"] < size["all"] else group.themes[:6]
    jobs = [] if public else _jobs_shown(collection.jobs.filter(link=request.path))
    return render_page(request, "groups/groups.html", {"page": page, "jobs": jobs})


def _jobs_shown(jobs: JobQuerySet) -> list[Job]:
    """Those at work, or else a clustering that has just ended without making its groups."""
    if active := list(jobs.active()[:3]):
        return active
    return [last] if (last := jobs.first()) and last.key == CLUSTERS_JOB and last.can_retry else []


def group_page(request: HttpRequest, pk: int) -> HttpResponseBase:
    scope = Scope.of(request, fetch(request, Group, pk, Role.PUBLIC).kind)
    group, settings = scope.group(pk), settings_from(scope, request.GET)
    if wanted := request.GET.get("download"):
        return _download(wanted, group_peers(scope, group), settings)
    page = paged(request, members_matching(scope, query_of(request), group), MEMBERS_A_PAGE)
    context = {
        "group": group,
        "size": scope.members(group).count(),
        "page": page,
        "settings": settings,
        "methods": offered_methods(scope),
        "lag": lag_of(scope, GROUPS, settings.method),
    }
    try:
        context |= _results(group_peers(scope, group), list(page), settings)
    except NotReady:
        context["rows"] = [HeatMapRow(member, None, []) for member in page]
    return render_page(request, "groups/group.html", context)


def _results(peers: PeerSet, members: Sequence[Any], settings: GroupSettings) -> dict[str, Any]:
    ids, themes = [member.pk for member in members], uniting(peers)
    rankings, cells = rankings_among(peers, ids, settings), heat_rows(peers.scope, ids, themes)
    return {
        "is_ready": True,
        "is_untrained": not is_usable(peers.scope, settings.method),
        "with_text": len(peers.peers),
        "themes": themes,
        "rows": [
            HeatMapRow(member, rankings.get(member.pk), cells[member.pk]) for member in members
        ],
        "provenance": next((ranking.provenance for ranking in rankings.values()), None),
    }


def _download(wanted: str, peers: PeerSet, settings: GroupSettings) -> HttpResponseBase:
    scope = peers.scope
    if not scope.knowledge.is_ready:
        raise NotReady
    if wanted == "phrases":
        if scope.public and peers.ids is None and not is_stored(peers, settings):
            raise InputError("Sign in to download so large a group with settings of your own.")
        check_usable(scope, settings.method)
        return csv_download(f"{peers.label} phrases", phrase_rows(peers, settings))
    if wanted == "heat":
        return csv_download(f"{peers.label} heat map", heat_map_rows(peers))
    raise InputError("A group's downloads are “phrases” and “heat”.")


def group_new(request: HttpRequest, pk: int) -> HttpResponse:
    fetch(request, Collection, pk, Role.CURATOR)
    scope = Scope.of(request, request.GET.get("kind", Kind.DOCUMENT))
    way = request.GET.get("way", "search")
    if way not in WAYS:
        raise InputError(f"The ways to make a group are {', '.join(WAYS)}.")
    if "drop_added" in request.POST:
        return _remove_added(request, scope)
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


def _remove_added(request: HttpRequest, scope: Scope) -> HttpResponse:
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
        _change(request, scope, group)
        if "HX-Request" not in request.headers:
            return redirect(request.get_full_path())
    others = members_matching(scope, query).exclude(memberships__group=group)
    context = {
        "group": group,
        "naming": naming,
        "size": scope.members(group).count(),
        "page": paged(request, members_matching(scope, query, group)),
        "found": others[:FOUND_AT_ONCE],
        "found_count": _all_matching(scope, query).exclude(memberships__group=group).count(),
    }
    return render_page(request, "groups/members.html", context)


def _all_matching(scope: Scope, query: str) -> QuerySet[Any]:
    """Those that one press adds unseen, so "art" must not bring in "artificial"."""
    return members_matching(scope, query, typing=False) if query else scope.members().none()


def _change(request: HttpRequest, scope: Scope, group: Group) -> None:
    if "add" in request.POST:
        add_members(group, map(as_id, request.POST.getlist("add")))
    if "add_found" in request.POST:
        add_members(group, _all_matching(scope, query_of(request)).values_list("pk", flat=True))
    if "drop" in request.POST:
        remove_members(group, map(as_id, request.POST.getlist("drop")))


def group_delete(request: HttpRequest, pk: int) -> HttpResponse:
    group = fetch(request, Group, pk, Role.CURATOR)
    return confirm_deletion(request, group, reverse("groups", args=[group.collection_id]))

"""The list of groups, and a group's page."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from corpus.access import access_of, fetch
from corpus.models import Collection, Job, Role
from corpus.models.jobs import JobQuerySet
from corpus.search import containing
from corpus.views.pages import paged, query_of, render_page
from groups.engine.results import Ranking
from groups.manage.clusters import CLUSTERS_JOB
from groups.manage.downloads import download
from groups.manage.heat_map import Cell, heat_rows
from groups.methods.settings import GroupSettings
from groups.models import Group, GroupMember
from groups.store.artefacts import NotReady
from groups.store.finding import members_matching
from groups.store.listings import rankings_among
from groups.store.peer_sets import PeerSet, group_peers
from groups.store.ranking import is_usable, settings_from, usable_methods
from groups.store.refresh import GROUPS_JOB, pending_job
from groups.store.scope import Scope, visible_groups
from groups.store.themes import uniting

MEMBERS_A_PAGE = 20


class Row(NamedTuple):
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
    jobs = [] if public else jobs_shown(collection.jobs.filter(link=request.path))
    return render_page(request, "groups/groups.html", {"page": page, "jobs": jobs})


def jobs_shown(jobs: JobQuerySet) -> list[Job]:
    """Those at work, or else a clustering that has just ended without making its groups."""
    if active := list(jobs.active()[:3]):
        return active
    return [last] if (last := jobs.first()) and last.key == CLUSTERS_JOB and last.can_retry else []


def group_page(request: HttpRequest, pk: int) -> HttpResponseBase:
    scope = Scope.of(request, fetch(request, Group, pk, Role.PUBLIC).kind)
    group, settings = scope.group(pk), settings_from(scope, request.GET)
    if wanted := request.GET.get("download"):
        return download(wanted, group_peers(scope, group), settings)
    page = paged(request, members_matching(scope, query_of(request), group), MEMBERS_A_PAGE)
    context = {
        "group": group,
        "size": scope.members(group).count(),
        "page": page,
        "settings": settings,
        "methods": usable_methods(scope),
        "job": None if scope.public else own_job(group),
    }
    try:
        context |= results(group_peers(scope, group), list(page), settings)
    except NotReady:
        context["rows"] = [Row(member, None, []) for member in page]
        context["job"] = context["job"] or pending_job(scope)
    return render_page(request, "groups/group.html", context)


def own_job(group: Group) -> Job | None:
    """The one at work, or else its last, if that left work undone that nothing has done since."""
    own = Q(link=group.get_absolute_url())
    last = group.collection.jobs.filter(own | Q(key=GROUPS_JOB)).first()
    undone = last if last and last.key != GROUPS_JOB and last.can_retry else None
    return group.collection.jobs.active().filter(own).first() or undone


def results(peers: PeerSet, members: Sequence[Any], settings: GroupSettings) -> dict[str, Any]:
    ids, themes = [member.pk for member in members], uniting(peers)
    rankings, cells = rankings_among(peers, ids, settings), heat_rows(peers.scope, ids, themes)
    return {
        "is_ready": True,
        "is_untrained": not is_usable(peers.scope, settings.method),
        "with_text": len(peers.peers),
        "themes": themes,
        "rows": [Row(member, rankings.get(member.pk), cells[member.pk]) for member in members],
        "provenance": next((ranking.provenance for ranking in rankings.values()), None),
    }

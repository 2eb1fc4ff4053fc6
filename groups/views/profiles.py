"""The directory, a person's profile with its peers and corrections, and publishing them."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from common.downloads import rows_download, svg_download
from common.errors import InputError
from common.pages import paged, query_of, render_page
from corpus.access import access_of, fetch, signed_in
from corpus.documents import commonest_tags
from corpus.models import Collection, Person, Role
from corpus.people.decisions import disown, opt_out
from corpus.team import shared_url
from groups.corrections import Corrections, check_may_correct, correct, may_correct
from groups.forms import DirectoryFilters
from groups.knowledge import DIRECTORY, GROUPS, PEERS
from groups.members import Scope, as_id, members_matching
from groups.models import Kind
from groups.peer_sets import peer_set
from groups.profiles import (
    Profile,
    busiest_first,
    coauthors,
    directory_rows,
    paper_counts,
    people_matching,
    similar_people,
    with_rankings,
)
from groups.rankings import lag_of, offered_methods, settings_from

SHOWN_PHRASES = 6
PAPERS_A_PAGE = 15
PEERS_OFFERED = 12


def directory(request: HttpRequest, pk: int) -> HttpResponseBase:
    collection = fetch(request, Collection, pk, Role.PUBLIC)
    scope = Scope.of(request, Kind.PERSON)
    group = scope.group(request.GET["group"]) if request.GET.get("group") else None
    filters = DirectoryFilters(request.GET)
    valid = filters.is_valid()
    people = people_matching(scope, query_of(request), group, **filters.cleaned_data)
    if request.GET.get("order") == "papers":
        people = busiest_first(people)
    if wanted := request.GET.get("download"):
        return rows_download(
            f"{collection} people", directory_rows(scope, list(people), group), wanted
        )
    page = paged(request, people if valid else people.none())
    papers, ranked = (
        paper_counts(list(page)),
        with_rankings(scope, list(page), group, SHOWN_PHRASES),
    )
    context = {
        "page": page,
        "rows": [(person, papers.get(person.pk, 0), ranking) for person, ranking in ranked],
        "group": group,
        "groups": scope.groups(),
        "tags": commonest_tags(collection),
        "lag": lag_of(scope, GROUPS if group else DIRECTORY),
    }
    return render_page(request, "groups/profiles/directory.html", context)


def visible_person(request: HttpRequest, pk: int) -> tuple[Person, Scope]:
    person = fetch(request, Person, pk, Role.PUBLIC)
    scope = Scope.of(request, Kind.PERSON)
    if scope.public:
        scope.member(person.merged_into_id or pk)
    return person, scope


def correctable_person(request: HttpRequest, pk: int) -> Person:
    person = fetch(request, Person.objects.current(), pk, Role.VIEWER)
    check_may_correct(access_of(request), person)
    return person


def _phrases_context(request: HttpRequest, person: Person, scope: Scope) -> dict[str, Any]:
    settings = settings_from(scope, request.GET)
    context: dict[str, Any] = {"person": person, "settings": settings}
    choice = request.GET.get("peers", "")
    context["methods"] = offered_methods(scope)
    context["lag"] = lag_of(scope, GROUPS if choice.startswith("group") else PEERS, settings.method)
    try:
        peers = peer_set(scope, choice, person.pk)
        context["profile"] = Profile.of(person, peers, settings)
    except InputError as error:
        context["problem"] = str(error)
    if may_correct(access_of(request), person):
        corrections = Corrections(list(person.corrections.all())).in_force
        pinned = [str(row) for row in corrections if row.pinned]
        context |= {"may_correct": True, "corrections": corrections, "pinned": pinned}
    return context


def _download(wanted: str, context: dict[str, Any]) -> HttpResponseBase:
    if not (profile := context.get("profile")):
        raise InputError(context["problem"])
    if wanted != "svg":
        return rows_download(profile.person.name, profile.csv_rows(), wanted)
    if not profile.chart:
        raise Http404
    return svg_download(profile.person.name, profile.chart)


def profile(request: HttpRequest, pk: int) -> HttpResponseBase:
    person, scope = visible_person(request, pk)
    if person.merged_into_id:
        return redirect(person)
    context = _phrases_context(request, person, scope)
    if wanted := request.GET.get("download"):
        return _download(wanted, context)
    papers = person.authorships.all() if "may_correct" in context else person.authorships.owned()
    listed = papers.values("document", "document__label", "document__year", "disowned")
    context |= {
        "groups": scope.groups().filter(members__person=person),
        # Called by the template, and so not when only the phrases are sent.
        "similar": lambda: similar_people(scope, person) if "profile" in context else [],
        "papers": person.authorships.owned().count,
        "coauthors": coauthors(scope, person),
        "page": paged(request, listed.order_by("-document__year", "document"), PAPERS_A_PAGE),
    }
    return render_page(request, "groups/profiles/profile.html", context)


def pick_peers(request: HttpRequest, pk: int) -> HttpResponse:
    """The picked peers are all in the address, like any other choice."""
    person, scope = visible_person(request, pk)
    picked = scope.labels(map(as_id, request.GET.get("picked", "").split(",")))

    def joined(ids: set[int]) -> str:
        return ",".join(map(str, sorted(ids)))

    found = members_matching(scope, query_of(request)).exclude(pk__in=[pk, *picked])
    page = paged(request, found, PEERS_OFFERED)
    context = {
        "person": person,
        "page": page,
        "choice": f"picked:{joined(set(picked))}",
        "picked": [(name, joined(set(picked) - {peer})) for peer, name in picked.items()],
        "offered": [(peer, joined({*picked, peer.pk})) for peer in page],
    }
    return render_page(request, "groups/profiles/pick_peers.html", context)


@require_POST
def correct_phrase(request: HttpRequest, pk: int) -> HttpResponse:
    person, sent = correctable_person(request, pk), request.POST
    user = signed_in(request)
    correct(person, sent.get("action", ""), sent.get("phrase", ""), user, sent.get("wording", ""))
    if "HX-Request" not in request.headers:
        return redirect(person)
    context = _phrases_context(request, person, Scope.of(request, Kind.PERSON))
    return render(request, "groups/profiles/phrases.html", context)


@require_POST
def disown_paper(request: HttpRequest, pk: int) -> HttpResponse:
    person = correctable_person(request, pk)
    disown(person, as_id(request.POST.get("document")), "mine" not in request.POST)
    return redirect(person)


@require_POST
def set_opt_out(request: HttpRequest, pk: int) -> HttpResponse:
    person = correctable_person(request, pk)
    opt_out(person, "show" not in request.POST)
    return redirect(person)


def publishing(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    if request.method == "POST":
        collection.published = "publish" in request.POST
        collection.save(update_fields=["published"])
        messages.success(request, "Published." if collection.published else "Now private.")
        return redirect("publishing", pk)
    context = {
        "address": shared_url(request, reverse("collection", args=[pk])),
        "opted_out": collection.people.current().filter(opted_out=True).alphabetical(),
    }
    return render(request, "groups/profiles/publishing.html", context)

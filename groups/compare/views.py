"""The three comparisons. Each is all in its address, and can be had as a table."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from corpus.access import fetch
from corpus.errors import InputError
from corpus.models import Collection, Role
from corpus.views.downloads import rows_download, svg_download
from corpus.views.pages import paged_matches, query_of, render_page
from groups.compare.choices import Choices
from groups.compare.fit import fit_of
from groups.compare.gaps import gaps_between
from groups.compare.shifts import Comparison, compare
from groups.methods.settings import GroupSettings
from groups.models import Kind
from groups.store.answers import why_not
from groups.store.artefacts import NotReady
from groups.store.evidence import with_evidence
from groups.store.finding import MEMBERS_COUNTED, members_matching
from groups.store.ranking import settings_from, usable_methods
from groups.store.refresh import pending_job

T = TypeVar("T")
MEMBERS_OFFERED = 15


def choices_of(request: HttpRequest, pk: int) -> Choices:
    fetch(request, Collection, pk, Role.PUBLIC)
    return Choices.of(request)


def attempt(request: HttpRequest, context: dict[str, Any], work: Callable[[], T]) -> T | None:
    """What goes wrong is said beside the form, where the reader can choose again."""
    try:
        return work()
    except InputError as error:
        if "download" in request.GET:
            raise
        context["problem"] = str(error)
        if isinstance(error, NotReady):
            context["job"] = pending_job(context["choices"].scope)
        return None


def with_groups(request: HttpRequest, choices: Choices, groups: list[str]) -> HttpResponse:
    """Defaults are spelt out, so that a shared address shows the same after groups have changed."""
    query: QueryDict = request.GET.copy()
    query["kind"] = choices.scope.kind
    query.setlist("group", groups)
    return redirect(f"{request.path}?{query.urlencode()}")


def member_choice(request: HttpRequest, choices: Choices, tab: str) -> HttpResponse:
    members = members_matching(choices.scope, query_of(request))
    page = paged_matches(request, members, MEMBERS_OFFERED, MEMBERS_COUNTED)
    context = {"choices": choices, "page": page, "tab": tab, "kinds": Kind.choices}
    return render_page(request, "groups/compare/choose.html", context)


def across_groups(request: HttpRequest, pk: int) -> HttpResponseBase:
    choices = choices_of(request, pk)
    if not choices.member:
        return member_choice(request, choices, "across")
    if len(choices.groups) < 2 and "method" not in request.GET:
        groups = [*(g for g in choices.suggested() if g not in choices.groups), *choices.groups]
        return with_groups(request, choices, [groups[0], groups[-1]])
    scope, settings = choices.scope, settings_from(choices.scope, request.GET)
    context = {"choices": choices, "tab": "across", "settings": settings}
    comparison = attempt(request, context, lambda: compared(choices, settings))
    if comparison and (wanted := request.GET.get("download")):
        if wanted == "svg":
            return svg_download(str(choices.member), comparison.chart)
        return rows_download(str(choices.member), comparison.csv_rows(), wanted)
    if comparison and (text := request.GET.get("why", "").strip()):
        context |= answers_to(text, comparison, settings)
    context |= {
        "comparison": comparison,
        "kept": [(k, v) for k, values in request.GET.lists() if k != "why" for v in values],
        "methods": usable_methods(scope),
        "slots": choices.slots("Among", "And among", "Third group", "Fourth group"),
    }
    return render_page(request, "groups/compare/across.html", context)


def compared(choices: Choices, settings: GroupSettings) -> Comparison:
    if len(choices.groups) < 2:
        raise InputError("Choose at least two different groups.")
    return compare(choices.scope, choices.member, choices.peer_sets(), settings)


def answers_to(text: str, comparison: Comparison, settings: GroupSettings) -> dict[str, Any]:
    peer_sets, scope = comparison.peer_sets, comparison.peer_sets[0].scope
    try:
        answers = [why_not(scope, comparison.member.pk, each, text, settings) for each in peer_sets]
    except InputError as error:
        return {"unanswerable": str(error)}
    used = [answer.phrase for answer in answers if answer.phrase and answer.phrase.evidence]
    return {
        "answers": list(zip(peer_sets, answers, strict=True)),
        "asked": next(iter(with_evidence(scope, used[:1])), None),
    }


def within_group(request: HttpRequest, pk: int) -> HttpResponseBase:
    choices = choices_of(request, pk)
    if not choices.member:
        return member_choice(request, choices, "within")
    if len(choices.groups) != 1:
        return with_groups(request, choices, (choices.groups or choices.suggested())[-1:])
    context = {"choices": choices, "tab": "within", "slots": choices.slots("Group")}
    fit = attempt(
        request, context, lambda: fit_of(choices.scope, choices.member, *choices.peer_sets())
    )
    if fit and (wanted := request.GET.get("download")):
        return rows_download(f"{choices.member} in {fit.peers.label}", fit.csv_rows(), wanted)
    return render_page(request, "groups/compare/within.html", context | {"fit": fit})


def between_groups(request: HttpRequest, pk: int) -> HttpResponseBase:
    asked = choices_of(request, pk)
    choices = Choices(asked.scope, None, [name for name in asked.groups if name.isdecimal()][:2])
    context = {"choices": choices, "tab": "between", "kinds": Kind.choices}
    context["slots"] = choices.slots("One group", "The other")
    if len(choices.groups) == 2:
        context["gaps"] = gaps = attempt(
            request, context, lambda: gaps_between(*choices.peer_sets())
        )
        if gaps and (wanted := request.GET.get("download")):
            name = " and ".join(side.peers.label for side in gaps.sides)
            return rows_download(name, gaps.csv_rows(), wanted)
    return render_page(request, "groups/compare/between.html", context)

"""The pages of the three comparisons. Each is all in its address, and can be had as a table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from django.db.models import Count
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import urlencode

from common.downloads import rows_download, svg_download
from common.errors import InputError
from common.pages import paged_matches, query_of, render_page
from corpus.access import fetch
from corpus.models import Collection, Role
from groups.comparisons import Comparison, compare, fit_of, gaps_between
from groups.evidence import why_not, with_evidence
from groups.knowledge import GROUPS
from groups.members import MEMBERS_COUNTED, Scope, members_matching
from groups.methods.table import DEFAULT_METHOD, GroupSettings
from groups.models import Group, Kind
from groups.peer_sets import PeerSet, peer_set
from groups.rankings import lag_of, offered_methods, settings_from

MOST_COLUMNS = 4
WITHOUT_A_GROUP = {"everyone": "Everyone else", "nearest": "Nearest peers"}
T = TypeVar("T")
MEMBERS_OFFERED = 15


class Slot(NamedTuple):
    label: str
    chosen: str


def _usual_kind(scope: Scope) -> str:
    """Documents, unless the collection's groups are all of people."""
    kinds = set(scope.collection.groups.values_list("kind", flat=True).order_by().distinct())
    return Kind.PERSON if kinds == {Kind.PERSON} else Kind.DOCUMENT


@dataclass(frozen=True)
class ComparisonChoices:
    scope: Scope
    member: Any
    groups: list[str]
    """Groups' ids, or the names of the peers that need no group."""

    @classmethod
    def of(cls, request: HttpRequest) -> "ComparisonChoices":
        kind = request.GET.get("kind") or _usual_kind(Scope.of(request, Kind.DOCUMENT))
        scope = Scope.of(request, kind)
        member = scope.member(request.GET["member"]) if request.GET.get("member") else None
        groups = list(dict.fromkeys(filter(None, request.GET.getlist("group"))))
        if len(groups) > MOST_COLUMNS:
            raise InputError(f"Compare at most {MOST_COLUMNS} groups at once.")
        return cls(scope, member, groups)

    @property
    def query(self) -> str:
        """What the other comparisons take over from this one."""
        member = [self.member.pk] if self.member else []
        return urlencode({"kind": self.scope.kind, "member": member, "group": self.groups}, True)

    def peer_sets(self) -> list[PeerSet]:
        choices = [name if name in WITHOUT_A_GROUP else f"group:{name}" for name in self.groups]
        return [peer_set(self.scope, choice, self.member and self.member.pk) for choice in choices]

    @cached_property
    def own_groups(self) -> list[Group]:
        """The member's, broadest first."""
        if not self.member:
            return []
        own = self.scope.groups().filter(pk__in=self.member.memberships.values("group"))
        sized = own.only("name", "collection").annotate(size=Count("members"))
        return list(sized.filter(size__gt=1).order_by("-size", "name"))

    def suggested(self) -> list[str]:
        """The member's broadest peers and its narrowest: that is where lists differ most."""
        own = [str(group.pk) for group in self.own_groups]
        return [own[0], own[-1]] if len(own) > 1 else ["everyone", *(own or ["nearest"])]

    @cached_property
    def options(self) -> list[tuple[str, list[tuple[str, str]]]]:
        own = {str(group.pk): group.name for group in self.own_groups}
        every = ((str(pk), name) for pk, name in self.scope.groups().values_list("pk", "name"))
        sections = {
            "A member of": list(own.items()),
            "Other groups" if own else "Groups": [each for each in every if each[0] not in own],
            "No group": list(WITHOUT_A_GROUP.items()) if self.member else [],
        }
        return [(heading, options) for heading, options in sections.items() if options]

    def slots(self, *labels: str) -> list[Slot]:
        return list(map(Slot, labels, [*self.groups, *[""] * len(labels)]))


def _choices_of(request: HttpRequest, pk: int) -> ComparisonChoices:
    fetch(request, Collection, pk, Role.PUBLIC)
    return ComparisonChoices.of(request)


def _attempt(request: HttpRequest, context: dict[str, Any], work: Callable[[], T]) -> T | None:
    """What goes wrong is said beside the form, where the reader can choose again."""
    method = context["settings"].method if "settings" in context else DEFAULT_METHOD
    context["lag"] = lag_of(context["choices"].scope, GROUPS, method)
    try:
        return work()
    except InputError as error:
        if "download" in request.GET:
            raise
        context["problem"] = str(error)
        return None


def _with_groups(
    request: HttpRequest, choices: ComparisonChoices, groups: list[str]
) -> HttpResponse:
    """Defaults are spelt out, so that a shared address shows the same after groups have changed."""
    query: QueryDict = request.GET.copy()
    query["kind"] = choices.scope.kind
    query.setlist("group", groups)
    return redirect(f"{request.path}?{query.urlencode()}")


def _member_choice(request: HttpRequest, choices: ComparisonChoices, tab: str) -> HttpResponse:
    members = members_matching(choices.scope, query_of(request))
    page = paged_matches(request, members, MEMBERS_OFFERED, MEMBERS_COUNTED)
    context = {"choices": choices, "page": page, "tab": tab, "kinds": Kind.choices}
    return render_page(request, "groups/compare/choose.html", context)


def across_groups(request: HttpRequest, pk: int) -> HttpResponseBase:
    choices = _choices_of(request, pk)
    if not choices.member:
        return _member_choice(request, choices, "across")
    if len(choices.groups) < 2 and "method" not in request.GET:
        groups = [*(g for g in choices.suggested() if g not in choices.groups), *choices.groups]
        return _with_groups(request, choices, [groups[0], groups[-1]])
    scope, settings = choices.scope, settings_from(choices.scope, request.GET)
    context = {"choices": choices, "tab": "across", "settings": settings}
    comparison = _attempt(request, context, lambda: compared(choices, settings))
    if comparison and (wanted := request.GET.get("download")):
        if wanted == "svg":
            return svg_download(str(choices.member), comparison.chart)
        return rows_download(str(choices.member), comparison.csv_rows(), wanted)
    if comparison and (text := request.GET.get("why", "").strip()):
        context |= _answers_to(text, comparison, settings)
    context |= {
        "comparison": comparison,
        "kept": [(k, v) for k, values in request.GET.lists() if k != "why" for v in values],
        "methods": offered_methods(scope),
        "slots": choices.slots("Among", "And among", "Third group", "Fourth group"),
    }
    return render_page(request, "groups/compare/across.html", context)


def compared(choices: ComparisonChoices, settings: GroupSettings) -> Comparison:
    if len(choices.groups) < 2:
        raise InputError("Choose at least two different groups.")
    return compare(choices.scope, choices.member, choices.peer_sets(), settings)


def _answers_to(text: str, comparison: Comparison, settings: GroupSettings) -> dict[str, Any]:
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
    choices = _choices_of(request, pk)
    if not choices.member:
        return _member_choice(request, choices, "within")
    if len(choices.groups) != 1:
        return _with_groups(request, choices, (choices.groups or choices.suggested())[-1:])
    context = {"choices": choices, "tab": "within", "slots": choices.slots("Group")}
    fit = _attempt(
        request, context, lambda: fit_of(choices.scope, choices.member, *choices.peer_sets())
    )
    if fit and (wanted := request.GET.get("download")):
        return rows_download(f"{choices.member} in {fit.peers.label}", fit.csv_rows(), wanted)
    return render_page(request, "groups/compare/within.html", context | {"fit": fit})


def between_groups(request: HttpRequest, pk: int) -> HttpResponseBase:
    asked = _choices_of(request, pk)
    choices = ComparisonChoices(
        asked.scope, None, [name for name in asked.groups if name.isdecimal()][:2]
    )
    context = {"choices": choices, "tab": "between", "kinds": Kind.choices}
    context["slots"] = choices.slots("One group", "The other")
    if len(choices.groups) == 2:
        context["gaps"] = gaps = _attempt(
            request, context, lambda: gaps_between(*choices.peer_sets())
        )
        if gaps and (wanted := request.GET.get("download")):
            name = " and ".join(side.peers.label for side in gaps.sides)
            return rows_download(name, gaps.csv_rows(), wanted)
    return render_page(request, "groups/compare/between.html", context)

"""The page of expert search."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from common.downloads import csv_download
from common.errors import InputError
from common.pages import paged
from corpus.access import fetch
from corpus.models import Collection, Role
from groups.expert_index import status_of
from groups.experts import Experts, find_experts, fits_address, keep_text, may_search, text_of
from groups.members import Scope
from groups.models import Kind
from groups.search.encoder import encoder_name
from groups.search.query import check_length

PEOPLE_A_PAGE = 10
MOST_EXPORTED = 100
LONGEST_NAMES = 2000


class TooManySearches(InputError):
    def __init__(self) -> None:
        super().__init__("That is a lot of searches. Wait a minute, or sign in.")


def expert_search(request: HttpRequest, pk: int) -> HttpResponseBase:
    fetch(request, Collection, pk, Role.PUBLIC)
    scope = Scope.of(request, Kind.PERSON)
    asked = request.POST if request.method == "POST" else request.GET
    form = {
        name: asked.get(name, "").replace("\0", " ").strip() for name in ("q", "without", "group")
    }
    try:
        if len(form["without"]) > LONGEST_NAMES or not fits_address(form["without"]):
            raise InputError("That is too many names to leave out. Keep the main authors.")
        if request.method == "POST":
            return redirect(reverse("experts", args=[pk], query=_parameters(request, scope, form)))
        form["q"] = text_of(request, scope)
        return _search(request, scope, form) if form["q"] else _page(request, scope, form)
    except InputError as error:
        response = _page(request, scope, form, problem=str(error))
        response.status_code = 429 if isinstance(error, TooManySearches) else 400
        return response


def _spend_search(request: HttpRequest, scope: Scope) -> None:
    if scope.public and not may_search(request):
        raise TooManySearches


def _parameters(request: HttpRequest, scope: Scope, form: dict[str, str]) -> dict[str, str]:
    parameters = {name: value for name, value in form.items() if value}
    if form["q"] and not fits_address(form["q"] + form["without"]):
        check_length(form["q"])
        _spend_search(request, scope)
        parameters["text"] = keep_text(scope, parameters.pop("q"))
    return parameters


def _search(request: HttpRequest, scope: Scope, form: dict[str, str]) -> HttpResponseBase:
    _spend_search(request, scope)
    group = scope.group(form["group"]) if form["group"] else None
    found = find_experts(scope, form["q"], form["without"], group)
    if request.GET.get("format") == "csv":
        return csv_download("experts", list(_rows(found)))
    page = paged(request, found, PEOPLE_A_PAGE)
    return _page(request, scope, form, found=found, page=page, searched=True)


def _page(request: HttpRequest, scope: Scope, form: dict[str, str], **shown: Any) -> HttpResponse:
    context = {
        "form": form,
        "groups": scope.groups().only("name"),
        "status": status_of(scope),
        "encoder_name": encoder_name(),
    }
    return render(request, "groups/experts/search.html", context | shown)


def _rows(found: Experts) -> Iterator[Sequence[object]]:
    yield "rank", "name", "department", "score", "phrases", "papers"
    for rank, (person, score, phrases, papers) in enumerate(found[:MOST_EXPORTED], 1):
        titles = "; ".join(paper.title for paper in papers)
        yield rank, person.name, person.department, round(score, 4), "; ".join(phrases), titles

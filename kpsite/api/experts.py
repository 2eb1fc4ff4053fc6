from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from corpus.access import fetch
from corpus.models import Collection, Role
from groups.experts import FoundPaper, find_experts, may_search
from groups.members import Scope
from groups.models import Kind
from groups.views.experts import LONGEST_NAMES, TooManySearches
from kpsite.api.conventions import Id, Input, Page, Paging, page_of
from kpsite.api.profiles import PersonOut

router = Router(tags=["Experts"])


class Search(Input):
    text: str = Field(description="A few words, or a whole call or abstract.")
    without: str = Field(
        "",
        max_length=LONGEST_NAMES,
        description="Names or ORCIDs between semicolons. They and their co-authors are left out.",
    )
    group: Id | None = None


class PaperOut(Schema):
    id: int
    title: str
    year: int | None
    phrases: list[str]
    sentence: str | None

    @staticmethod
    def resolve_sentence(paper: FoundPaper) -> str | None:
        return paper.quote.sentence if paper.quote else None


class ExpertOut(Schema):
    person: PersonOut
    score: float
    phrases: list[str]
    papers: list[PaperOut]


class ExpertsOut(Page[ExpertOut]):
    left_out: int = Field(description="How many more would be listed but for `without`.")
    named: list[str] = Field(description="The authors whom `without` was taken to mean.")
    unknown: list[str] = Field(description="The names in `without` that fit no author.")
    encoder: str = Field(description="The encoder's version, or empty for phrases alone.")


@router.post("/collections/{collection_id}/experts", response=ExpertsOut)
def search_experts(
    request: HttpRequest, collection_id: int, body: Search, paging: Query[Paging]
) -> Any:
    """The people who fit a text, best first. It changes nothing, but a text outgrows an address."""
    fetch(request, Collection, collection_id, Role.PUBLIC)
    scope = Scope.of(request, Kind.PERSON)
    if scope.public and not may_search(request):
        raise TooManySearches
    group = scope.group(body.group) if body.group else None
    found = find_experts(scope, body.text, body.without, group)
    return page_of(request, paging, found) | {
        "left_out": found.left_out,
        "named": found.conflicts.named,
        "unknown": found.conflicts.unknown,
        "encoder": found.encoder,
    }

"""The three comparisons, as JSON or, with a `format`, as the file that their pages offer."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from common.downloads import TableFormat, rows_download
from corpus.access import fetch
from corpus.models import Collection, Role
from groups.comparisons import Comparison, Shift, fit_of, gaps_between
from groups.evidence import why_not
from groups.members import Scope
from groups.models import Kind
from groups.views.comparisons import MOST_COLUMNS, ComparisonChoices, compared
from kpsite.api.conventions import Id
from kpsite.api.rankings import EvidencedPhrase, RankingChoices, SourceOut

router = Router(tags=["Comparisons"])

PEERS = "A group's id, `everyone` or `nearest`."


class Across(Schema):
    member: Id
    group: list[str] = Field(min_length=2, max_length=MOST_COLUMNS, description=PEERS)


class Within(Schema):
    member: Id
    group: str = Field(description=PEERS)


class Between(Schema):
    group: list[Id] = Field(min_length=2, max_length=2)


class PlaceOut(Schema):
    peers: str
    rank: int | None
    change: str = Field(description="Since the peers before: rises, falls, appears or vanishes.")
    peers_using: int = Field(validation_alias="using")
    peer_count: int = Field(validation_alias="count")
    reason: str = Field(description="Why the phrase is not listed among these peers.")


class ShiftOut(Schema):
    phrase: str = Field(validation_alias="phrase.phrase")
    places: list[PlaceOut]
    sources: list[SourceOut] = Field(validation_alias="phrase.sources")

    @staticmethod
    def resolve_places(shift: Shift) -> list[dict[str, Any]]:
        return [
            place._asdict() | {"change": shift.change(n)} for n, place in enumerate(shift.places)
        ]


class AcrossOut(Schema):
    shifts: list[ShiftOut]
    provenance: dict[str, Any]

    @staticmethod
    def resolve_provenance(comparison: Comparison) -> dict[str, Any]:
        return comparison.rankings[0].provenance


class OverlapOut(Schema):
    id: int
    label: str
    phrases: list[str]


class WithinOut(Schema):
    peer_count: int
    only: list[EvidencedPhrase]
    shared: list[EvidencedPhrase]
    overlaps: list[OverlapOut]
    notice: str


class SideOut(Schema):
    covered_by: str = Field(validation_alias="peers.label")
    lacking_in: str = Field(validation_alias="other.label")
    phrases: list[EvidencedPhrase]


class BetweenOut(Schema):
    sides: list[SideOut]
    shared_members: int


class AnswerOut(Schema):
    verdict: str
    reason: str


def chosen(
    request: HttpRequest, collection_id: int, kind: str, member_id: int | None, groups: list[Any]
) -> ComparisonChoices:
    fetch(request, Collection, collection_id, Role.PUBLIC)
    scope = Scope.of(request, kind)
    return ComparisonChoices(scope, member_id and scope.member(member_id), list(map(str, groups)))


@router.get("/collections/{collection_id}/comparisons/across", response=AcrossOut)
def compare_across_groups(
    request: HttpRequest,
    collection_id: int,
    asked: Query[Across],
    ranking: Query[RankingChoices],
    kind: Kind = Kind.DOCUMENT,
    format: TableFormat | None = None,
) -> Any:
    """One member among several sets of peers: which phrases rise, fall, appear and vanish."""
    choices = chosen(request, collection_id, kind, asked.member, asked.group)
    found = compared(choices, ranking.within(choices.scope))
    return rows_download(str(choices.member), found.csv_rows(), format) if format else found


@router.get("/collections/{collection_id}/comparisons/within", response=WithinOut)
def compare_within_group(
    request: HttpRequest,
    collection_id: int,
    asked: Query[Within],
    kind: Kind = Kind.DOCUMENT,
    format: TableFormat | None = None,
) -> Any:
    """What a member adds to a group, and what it repeats."""
    choices = chosen(request, collection_id, kind, asked.member, [asked.group])
    found = fit_of(choices.scope, choices.member, *choices.peer_sets())
    return rows_download(str(choices.member), found.csv_rows(), format) if format else found


@router.get("/collections/{collection_id}/comparisons/between", response=BetweenOut)
def compare_two_groups(
    request: HttpRequest,
    collection_id: int,
    asked: Query[Between],
    kind: Kind = Kind.DOCUMENT,
    format: TableFormat | None = None,
) -> Any:
    """What each covers that the other lacks."""
    found = gaps_between(*chosen(request, collection_id, kind, None, asked.group).peer_sets())
    return rows_download("gaps", found.csv_rows(), format) if format else found


@router.get("/collections/{collection_id}/comparisons/why-not", response=AnswerOut)
def explain_phrase(
    request: HttpRequest,
    collection_id: int,
    phrase: str,
    asked: Query[Within],
    ranking: Query[RankingChoices],
    kind: Kind = Kind.DOCUMENT,
) -> Any:
    """Why a phrase is, or is not, among a member's phrases."""
    choices = chosen(request, collection_id, kind, asked.member, [asked.group])
    [peers], settings = choices.peer_sets(), ranking.within(choices.scope)
    return why_not(choices.scope, asked.member, peers, phrase, settings)

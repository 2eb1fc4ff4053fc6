from collections.abc import Iterator
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from corpus.access import fetch, signed_in
from corpus.models import Collection, Document, Person, Role
from corpus.people.decisions import disown, opt_out
from groups.corrections import CHANGES, Corrections, correct
from groups.members import Scope
from groups.models import Kind
from groups.peer_sets import peer_set
from groups.profiles import Profile, people_matching, similar_people, with_rankings
from groups.views.profiles import correctable_person, visible_person
from kpsite.api.conventions import NO_CONTENT, Id, Input, Page, Paging, page_of
from kpsite.api.rankings import EvidencedPhrase, RankingChoices, RankingOut

router = Router(tags=["Profiles"])

Action: Any = Literal[tuple(CHANGES)]
LISTED_PHRASES = 10


class PersonOut(Schema):
    id: int
    name: str
    department: str
    orcid: str


class ListedPerson(PersonOut):
    ranking: RankingOut | None


class SimilarPerson(PersonOut):
    shared: list[str]


class PeopleFilters(Schema):
    q: str = ""
    group: Id | None = None
    tag: str = ""
    since: int | None = Field(None, ge=0, le=9999)
    until: int | None = Field(None, ge=0, le=9999)


class ProfileOut(Schema):
    person: PersonOut
    peers: str = Field(validation_alias="peers.label")
    distinctive: list[EvidencedPhrase]
    shared: list[EvidencedPhrase]
    notice: str = Field(validation_alias="ranking.notice")
    provenance: dict[str, Any] = Field(validation_alias="ranking.provenance")


class CorrectionOut(Schema):
    phrase: str
    pinned: bool
    hidden: bool
    wording: str


class CorrectionIn(Input):
    action: Action
    phrase: str
    wording: str = Field("", description="For `reword`.")


class Ownership(Input):
    mine: bool


class Visibility(Input):
    opted_out: bool


def current_person(request: HttpRequest, person_id: int) -> tuple[Person, Scope]:
    person, scope = visible_person(request, person_id)
    return person.merged_into or person, scope


@router.get("/collections/{collection_id}/people", response=Page[ListedPerson])
def list_people(
    request: HttpRequest, collection_id: int, paging: Query[Paging], filters: Query[PeopleFilters]
) -> Any:
    """Each with their top phrases: among everyone, or within the `group`."""
    fetch(request, Collection, collection_id, Role.PUBLIC)
    scope = Scope.of(request, Kind.PERSON)
    group = scope.group(filters.group) if filters.group else None
    found = people_matching(scope, filters.q, group, filters.tag, filters.since, filters.until)

    def ranked(people: list[Person]) -> Iterator[dict[str, Any]]:
        for person, ranking in with_rankings(scope, people, group, LISTED_PHRASES):
            yield vars(person) | {"ranking": ranking}

    return page_of(request, paging, found, ranked)


@router.get("/people/{person_id}", response=ProfileOut)
def get_profile(
    request: HttpRequest, person_id: int, choices: Query[RankingChoices], peers: str = "everyone"
) -> Any:
    """`peers` is `everyone`, `nearest`, `group:ID` or `picked:ID,ID`."""
    person, scope = current_person(request, person_id)
    return Profile.of(person, peer_set(scope, peers, person.pk), choices.within(scope))


@router.get("/people/{person_id}/similar", response=list[SimilarPerson])
def list_similar_people(request: HttpRequest, person_id: int) -> Any:
    person, scope = current_person(request, person_id)
    return [vars(other) | {"shared": near.shared} for other, near in similar_people(scope, person)]


@router.get("/people/{person_id}/corrections", response=list[CorrectionOut])
def list_corrections(request: HttpRequest, person_id: int) -> Any:
    """For managers and the person themselves, like every change to a profile."""
    return Corrections(list(correctable_person(request, person_id).corrections.all())).in_force


@router.post("/people/{person_id}/corrections", response=list[CorrectionOut])
def correct_profile(request: HttpRequest, person_id: int, body: CorrectionIn) -> Any:
    person = correctable_person(request, person_id)
    correct(person, body.action, body.phrase, signed_in(request), body.wording)
    return list_corrections(request, person_id)


@router.put("/people/{person_id}/papers/{document_id}", response={204: None})
def own_or_disown_paper(
    request: HttpRequest, person_id: int, document_id: int, body: Ownership
) -> Any:
    """A paper that is not `mine` stops counting towards the profile."""
    person = correctable_person(request, person_id)
    disown(person, fetch(request, Document, document_id, Role.VIEWER), not body.mine)
    return NO_CONTENT


@router.put("/people/{person_id}/visibility", response={204: None})
def opt_out_or_in(request: HttpRequest, person_id: int, body: Visibility) -> Any:
    """Anonymous readers do not see a person who has opted out, nor any who may be them."""
    opt_out(correctable_person(request, person_id), body.opted_out)
    return NO_CONTENT

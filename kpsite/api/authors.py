"""Saying which authors are one person. All of it is for managers."""

from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from common.errors import InputError
from corpus.access import fetch, signed_in
from corpus.models import Collection, Person, PersonChange, Role
from corpus.people import decisions
from corpus.people.suggestions import open_suggestions
from corpus.people.visibility import covered_pairs
from kpsite.api.conventions import Id, Input, Page, Paging, page_of
from kpsite.api.profiles import PersonOut

router = Router(tags=["Authors"])

MOST_AT_ONCE = 1000


class DoubtOut(Schema):
    person: PersonOut
    other: PersonOut | None = Field(description="Someone who may be the same person.")
    documents: list[int] = Field(description="With no `other`, papers that may be a namesake's.")
    reason: str


class WithheldOut(Schema):
    person: PersonOut = Field(description="Someone who opted out.")
    other: PersonOut = Field(description="A record that may be them, and is withheld too.")


class ChangeOut(Schema):
    id: int
    kind: Literal["merge", "split", "apart"]
    person_id: int
    summary: str
    made_at: datetime
    undone: bool


class MergeIn(Input):
    others: list[Id] = Field(min_length=1, max_length=MOST_AT_ONCE)


class SplitIn(Input):
    documents: list[Id] = Field(min_length=1, max_length=MOST_AT_ONCE)


@router.get("/collections/{collection_id}/author-doubts", response=Page[DoubtOut])
def list_author_doubts(request: HttpRequest, collection_id: int, paging: Query[Paging]) -> Any:
    """For managers, like all calls about authors. Suggested merges and splits, likeliest first."""
    doubts = open_suggestions(fetch(request, Collection, collection_id, Role.MANAGER))
    in_order = doubts.select_related("person", "other").order_by("-strength", "pk")
    return page_of(request, paging, in_order)


@router.get("/collections/{collection_id}/withheld-authors", response=Page[WithheldOut])
def list_withheld_authors(request: HttpRequest, collection_id: int, paging: Query[Paging]) -> Any:
    """The records that an opt-out covers, until they are told apart from that person."""
    collection = fetch(request, Collection, collection_id, Role.MANAGER)

    def named(pairs: list[tuple[int, int]]) -> list[dict[str, Person]]:
        people = collection.people.in_bulk({pk for pair in pairs for pk in pair})
        return [{"person": people[pk], "other": people[other]} for pk, other in pairs]

    return page_of(request, paging, covered_pairs(collection), named)


def people_in(request: HttpRequest, person_id: int, body: MergeIn) -> tuple[Person, list[Person]]:
    person = fetch(request, Person, person_id, Role.MANAGER)
    others = person.collection.people.current().in_bulk(body.others)
    if unknown := set(body.others) - others.keys():
        raise InputError(f"This collection has no person {min(unknown)}.")
    return person, list(others.values())


@router.post("/people/{person_id}/merge", response={201: ChangeOut})
def merge_people(request: HttpRequest, person_id: int, body: MergeIn) -> Any:
    """The others' papers and corrections become this person's."""
    return Status(201, decisions.merge(*people_in(request, person_id, body), signed_in(request)))


@router.post("/people/{person_id}/apart", response={201: ChangeOut})
def tell_people_apart(request: HttpRequest, person_id: int, body: MergeIn) -> Any:
    """The others are someone else: no import joins them, and this person's opt-out spares them."""
    change = decisions.tell_apart(*people_in(request, person_id, body), signed_in(request))
    return Status(201, change)


@router.post("/people/{person_id}/split", response={201: ChangeOut})
def split_person(request: HttpRequest, person_id: int, body: SplitIn) -> Any:
    """These papers go to a new person of the same name."""
    person = fetch(request, Person, person_id, Role.MANAGER)
    return Status(201, decisions.split(person, body.documents, signed_in(request)))


@router.get("/collections/{collection_id}/author-changes", response=Page[ChangeOut])
def list_author_changes(request: HttpRequest, collection_id: int, paging: Query[Paging]) -> Any:
    changes = fetch(request, Collection, collection_id, Role.MANAGER).person_changes
    return page_of(request, paging, changes.defer("moves"))


@router.post("/author-changes/{change_id}/undo", response=ChangeOut)
def undo_author_change(request: HttpRequest, change_id: int) -> Any:
    decisions.undo(change := fetch(request, PersonChange, change_id, Role.MANAGER))
    change.refresh_from_db()
    return change

"""The members and groups that a reader may see. Every look-up of one starts from a `Scope`.

Members are found by what a reader types, and loaded for ranking from their stored summaries.
Disowned papers are left out here.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Case, Q, QuerySet, Sum, When
from django.http import HttpRequest

from common.batches import in_batches
from common.errors import InputError
from corpus.access import Missing, access_of
from corpus.models import Authorship, Collection
from corpus.people.lookup import people_named
from extraction.search import in_title, is_title, search_documents, search_titles
from groups.knowledge import Knowledge
from groups.models import Group, Kind, StoredSummary
from groups.peers.member import Id, Member
from groups.peers.summary import SUMMARY_VERSION, Summary

LONGEST_ID = 18


def as_id(value: object) -> int:
    """An id from an address or a form; 0, which nothing has, if it is none."""
    text = str(value).strip()
    return int(text) if text.isdecimal() and len(text) <= LONGEST_ID else 0


def visible_groups(collection: Collection, public: bool) -> QuerySet[Group]:
    groups = collection.groups.all()
    if not public:
        return groups
    # Such a group is named after its person, and older versions kept e-mail addresses in names.
    return groups.filter(Q(around=None) | (Q(around__withheld=False) & ~Q(name__contains="@")))


@dataclass(frozen=True)
class Scope:
    """One kind of member in one collection. It keeps what it looks up, so make one a request."""

    collection: Collection
    kind: str
    public: bool = False

    def __post_init__(self) -> None:
        if self.kind not in Kind.values:
            raise InputError(f"A member is a {' or a '.join(Kind.values)}.")

    @classmethod
    def of(cls, request: HttpRequest, kind: str) -> "Scope":
        access = access_of(request)
        return cls(access.collection, kind, public=not access.view)

    @cached_property
    def knowledge(self) -> Knowledge:
        return Knowledge(self.collection)

    @property
    def of_people(self) -> bool:
        return self.kind == Kind.PERSON

    @property
    def noun(self) -> str:
        return Kind(self.kind).noun

    @property
    def label_field(self) -> str:
        return "name" if self.of_people else "label"

    def members(self, group: Group | None = None) -> QuerySet[Any]:
        found: QuerySet[Any]
        if self.of_people:
            people = self.collection.people
            found = people.public() if self.public else people.listed()
        else:
            found = self.collection.documents.only("collection", "label", "external_id", "year")
        return found.filter(memberships__group=group) if group else found

    def ids(self, group: Group | None = None) -> QuerySet[Any, int]:
        return self.members(group).order_by("pk").values_list("pk", flat=True)

    def labels(self, ids: Iterable[int]) -> dict[int, str]:
        return dict(self.members().filter(pk__in=ids).values_list("pk", self.label_field))

    def groups(self) -> QuerySet[Group]:
        return visible_groups(self.collection, self.public).filter(kind=self.kind)

    def member(self, pk: object) -> Any:
        if found := self.members().filter(pk=as_id(pk)).first():
            return found
        raise Missing("member", pk)

    def group(self, pk: object) -> Group:
        if found := self.groups().filter(pk=as_id(pk)).first():
            return found
        raise Missing("group", pk)


# A picker shows a few of the best matches, and counts no further than this ahead.
MEMBERS_COUNTED = 100


def members_matching(
    scope: Scope, query: str, group: Group | None = None, *, typing: bool = True
) -> QuerySet[Any]:
    """People by name. Documents by title first, and then, but not for the public, by their text.

    Unless someone is `typing` it, a query finds documents by whole words only.
    """
    members, query = scope.members(group), query.strip()
    if scope.of_people:
        return (people_named(members, query) if query else members).order_by("sort_name", "pk")
    if not query:
        return members.order_by(*(["label"] if group else []), "pk")
    found = (search_titles if scope.public else search_documents)(members, query, typing=typing)
    closest = (is_title(query), in_title(query), in_title(query, typing=typing))
    ranks = (When(test, then=rank) for rank, test in enumerate(closest) if test)
    return found.order_by(Case(*ranks, default=len(closest)), "label", "pk")


MEMBERS_A_QUERY = 200


def summaries_with_text() -> QuerySet[StoredSummary]:
    return StoredSummary.objects.filter(version=SUMMARY_VERSION, has_text=True)


def summaries_of(collection: Collection) -> QuerySet[StoredSummary]:
    return summaries_with_text().filter(collection=collection)


def own_papers(person_ids: Iterable[int]) -> QuerySet[Authorship]:
    return Authorship.objects.owned().filter(person__in=person_ids)


def load_members(scope: Scope, ids: Iterable[int]) -> dict[int, Member]:
    """One for each id, which the caller has found in the scope; without text if it has none."""
    ids = list(ids)
    if scope.of_people:
        pairs = list(own_papers(ids).values_list("person", "document"))
        stored = summaries_with_text().filter(pk__in=own_papers(ids).values("document"))
    else:
        pairs, stored = [(pk, pk) for pk in ids], summaries_with_text().filter(pk__in=ids)
    summaries = {pk: Summary.from_bytes(data) for pk, data in stored.values_list("pk", "data")}
    documents: dict[int, dict[Id, Summary]] = defaultdict(dict)
    for member_id, document_id in pairs:
        if document_id in summaries:
            documents[member_id][document_id] = summaries[document_id]
    return {pk: Member(pk, documents[pk]) for pk in ids}


def stream_members(scope: Scope, ids: Iterable[int]) -> Iterator[Member]:
    for batch in in_batches(ids, MEMBERS_A_QUERY):
        yield from load_members(scope, batch).values()


def marks_of(scope: Scope, ids: Iterable[int]) -> dict[int, int]:
    """For each member with text, a number that changes whenever its documents do."""
    if not scope.of_people:
        return dict(summaries_with_text().filter(pk__in=ids).values_list("pk", "mark"))
    papers = own_papers(ids).filter(
        document__summary__version=SUMMARY_VERSION, document__summary__has_text=True
    )
    totals = papers.values("person").annotate(mark=Sum("document__summary__mark"))
    return {pk: int(mark) for pk, mark in totals.order_by().values_list("person", "mark")}

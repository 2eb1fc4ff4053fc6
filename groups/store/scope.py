"""Which members and groups a reader may see. Every look-up of one starts here."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from corpus.access import Missing, access_of
from corpus.errors import InputError
from corpus.models import Collection
from groups.models import Group, Kind
from groups.store.background import Knowledge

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

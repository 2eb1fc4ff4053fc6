"""The one access check. Every view and API call fetches its object through `fetch`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import TypeVar

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Model, Q, QuerySet
from django.http import Http404, HttpRequest

from corpus.models import Collection, Document, Role, Seat, User

M = TypeVar("M", bound=Model)
Visitor = User | AnonymousUser

# Each rule gives the documents whose gold this user must not see yet, as a filter.
# An empty one hides nothing.
blinding_rules: list[Callable[[User, Collection], Q]] = []


class LoginNeeded(PermissionDenied):
    pass


class Missing(Http404):
    """Something that an address names by its id, as in `?group=12`, is not to be had."""

    def __init__(self, kind: str, pk: object) -> None:
        super().__init__(
            f"That {kind} has been deleted, or is in a collection whose team you are not on."
        )
        self.kind, self.pk = kind, pk


@dataclass(frozen=True)
class Access:
    """What the visitor may do in the collection that this request is about."""

    collection: Collection
    role: Role
    person_id: int | None = None

    @property
    def view(self) -> bool:
        return self.role >= Role.VIEWER

    @property
    def annotate(self) -> bool:
        return self.role >= Role.ANNOTATOR

    @property
    def curate(self) -> bool:
        return self.role >= Role.CURATOR

    @property
    def manage(self) -> bool:
        return self.role >= Role.MANAGER


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise LoginNeeded
    return request.user


def site_manager(request: HttpRequest) -> User:
    if not (user := signed_in(request)).is_superuser:
        raise PermissionDenied("Only a manager of the site may do this.")
    return user


def collections_of(user: User) -> QuerySet[Collection]:
    everything = Collection.objects.all()
    return everything if user.is_superuser else everything.filter(seats__user=user)


def access_to(collection: Collection, user: Visitor) -> Access | None:
    if collection.is_deleted:
        return None
    if isinstance(user, User):
        own = Seat.objects.filter(collection=collection.pk, user=user.pk)
        for role, person_id in own.values_list("role", "person"):
            return Access(collection, user.role_given(role), person_id)
        if user.is_superuser:
            return Access(collection, Role.MANAGER)
    return Access(collection, Role.PUBLIC) if collection.published else None


def fetch(request: HttpRequest, source: type[M] | QuerySet[M], pk: int, role: Role) -> M:
    """The object, if the visitor has at least this role in its `collection`.

    To an outsider, what exists looks the same as what does not.
    """
    objects = source if isinstance(source, QuerySet) else source._default_manager.all()
    found = objects.filter(pk=pk).first()
    collection = getattr(found, "collection", None)
    access = access_to(collection, request.user) if collection else None
    if found is None or access is None or access.role < role:
        signed_in(request)
        if access is None or not access.view:
            raise Missing(str(objects.model._meta.verbose_name), pk)
        raise PermissionDenied(f"This needs the {role.label.lower()} role in this collection.")
    request.access = access  # type: ignore[attr-defined]
    return found


def access_of(request: HttpRequest) -> Access:
    """What `fetch` found out. Templates have it as `may`."""
    return request.access  # type: ignore[attr-defined]


def blinded_documents(user: Visitor, collection: Collection) -> QuerySet[Document]:
    """The documents whose supplied keyphrases, and others' judgements, this user must not see."""
    if not isinstance(user, User):
        return collection.documents.all()
    hidden = _hidden_from(user, collection)
    return collection.documents.filter(hidden or Q(pk__in=[]))


def is_blinded(user: Visitor, document: Document) -> bool:
    if not isinstance(user, User):
        return True
    hidden = _hidden_from(user, document.collection)
    return bool(hidden) and Document.objects.filter(hidden, pk=document.pk).exists()


def _hidden_from(user: User, collection: Collection) -> Q:
    return reduce(or_, (rule(user, collection) for rule in blinding_rules), Q())

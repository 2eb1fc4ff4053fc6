from datetime import datetime
from typing import Any

from django.forms import model_to_dict
from django.http import HttpRequest
from ninja import Query, Router, Schema, Status

from common.search import containing
from corpus.access import access_of, collections_of, fetch, signed_in
from corpus.documents import save_settings
from corpus.forms import SettingsForm
from corpus.jobs.deletion import start_deleting
from corpus.models import Collection, Role, User
from corpus.team import create_collection
from kpsite.api.conventions import Input, Page, Paging, delete_if_confirmed, page_of
from kpsite.api.errors import cleaned

router = Router(tags=["Collections"])


class CollectionOut(Schema):
    id: int
    name: str
    description: str
    published: bool
    created_at: datetime


class CollectionDetail(CollectionOut):
    stop_phrases: list[str]
    documents: int
    role: str

    @staticmethod
    def resolve_stop_phrases(collection: Collection) -> list[str]:
        return collection.stop_phrases.splitlines()

    @staticmethod
    def resolve_documents(collection: Collection) -> int:
        return collection.documents.count()

    @staticmethod
    def resolve_role(collection: Collection, context: dict[str, Any]) -> str:
        return access_of(context["request"]).role.name.lower()


class CollectionIn(Input):
    name: str
    description: str = ""


class CollectionChanges(Input):
    name: str | None = None
    description: str | None = None
    stop_phrases: list[str] | None = None
    published: bool | None = None


@router.get("/collections", response=Page[CollectionOut])
def list_collections(request: HttpRequest, paging: Query[Paging], q: str = "") -> Any:
    """Those that you belong to or, without a token, the published ones."""
    if isinstance(request.user, User):
        collections = collections_of(request.user)
    else:
        collections = Collection.objects.filter(published=True)
    return page_of(request, paging, collections.filter(containing(q, "name")))


@router.post("/collections", response={201: CollectionOut})
def add_collection(request: HttpRequest, body: CollectionIn) -> Any:
    """You become its manager."""
    user, values = signed_in(request), cleaned(SettingsForm(body.dict()))
    return Status(201, create_collection(user, values["name"], values["description"]))


@router.get("/collections/{collection_id}", response=CollectionDetail)
def get_collection(request: HttpRequest, collection_id: int) -> Any:
    return fetch(request, Collection, collection_id, Role.VIEWER)


@router.patch("/collections/{collection_id}", response=CollectionDetail)
def change_collection(request: HttpRequest, collection_id: int, body: CollectionChanges) -> Any:
    """For managers. Fields that are not sent stay as they are."""
    collection = fetch(request, Collection, collection_id, Role.MANAGER)
    changes = body.dict(exclude_none=True)
    if "stop_phrases" in changes:
        changes["stop_phrases"] = "\n".join(changes["stop_phrases"])
    cleaned(SettingsForm(model_to_dict(collection) | changes, instance=collection))
    collection.published = changes.get("published", collection.published)
    save_settings(collection, changes)
    return collection


@router.delete("/collections/{collection_id}", response={204: None})
def delete_collection(request: HttpRequest, collection_id: int, confirm: bool = False) -> Any:
    """For managers. If it holds human work, the answer says how much and asks for `confirm`."""
    collection = fetch(request, Collection, collection_id, Role.MANAGER)
    return delete_if_confirmed(collection, confirm, lambda: start_deleting(collection))

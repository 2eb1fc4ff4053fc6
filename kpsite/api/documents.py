from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from annotation.judgements import ranked_result
from corpus.access import fetch, is_blinded, signed_in
from corpus.documents import delete_document, edit_document
from corpus.imports.intake import store_record
from corpus.models import Collection, Document, Role
from corpus.readers.columns import Row
from corpus.readers.rows import to_record
from extraction.forms import DocumentForm
from extraction.search import search_documents
from kpsite.api.conventions import Input, Page, Paging, delete_if_confirmed, page_of
from kpsite.api.errors import cleaned
from kpsite.api.runs import ResultOut

router = Router(tags=["Documents"])


class DocumentOut(Schema):
    id: int
    external_id: str
    label: str
    title: str
    authors: list[str] = Field(validation_alias="author_names")
    year: int | None
    tags: list[str]
    doi: str
    language: str
    split: str


class DocumentText(Schema):
    id: int
    title: str
    abstract: str
    body: str


class DocumentDetail(DocumentOut, DocumentText):
    blinded: bool = Field(description="You annotate it in an open campaign, so phrases are null.")
    supplied_keyphrases: list[str] | None
    result: ResultOut | None = Field(description="The default run's, once it has got this far.")


class DocumentChanges(Input):
    title: str = ""
    abstract: str = ""
    body: str = ""
    authors: list[str] = []
    year: int | None = None
    tags: list[str] = []
    language: str = ""
    keyphrases: list[str] = Field([], description="Supplied keyphrases. No method sees them.")


class DocumentIn(DocumentChanges):
    id: str = Field("", description="Your own id for it, which becomes its `external_id`.")
    doi: str = ""
    split: str = ""


def in_detail(request: HttpRequest, document: Document) -> dict[str, Any]:
    user = signed_in(request)
    blinded = is_blinded(user, document)
    return vars(document) | {
        "author_names": document.author_names,
        "blinded": blinded,
        "supplied_keyphrases": None if blinded else document.keyphrases,
        "result": ranked_result(document, user),
    }


@router.get("/collections/{collection_id}/documents", response=Page[DocumentOut])
def list_documents(
    request: HttpRequest,
    collection_id: int,
    paging: Query[Paging],
    q: str = "",
    tag: str = "",
    external_id: str = "",
) -> Any:
    """`q` finds whole words in the full text, or a DOI or an id."""
    collection = fetch(request, Collection, collection_id, Role.VIEWER)
    found = search_documents(collection.documents.listed(), q)
    if tag:
        found = found.tagged(tag)
    if external_id:
        found = found.filter(external_id=external_id)
    return page_of(request, paging, found.order_by("pk"))


@router.post(
    "/collections/{collection_id}/documents", response={200: DocumentDetail, 201: DocumentDetail}
)
def add_document(request: HttpRequest, collection_id: int, body: DocumentIn) -> Any:
    """For curators. A document that is there already is brought up to date, as by an import."""
    collection = fetch(request, Collection, collection_id, Role.CURATOR)
    record = to_record(Row(0, body.dict(exclude_defaults=True)), "the posted document")
    document, is_new = store_record(collection, record)
    return Status(201 if is_new else 200, in_detail(request, document))


@router.get("/documents/{document_id}", response=DocumentDetail)
def get_document(request: HttpRequest, document_id: int) -> Any:
    return in_detail(request, fetch(request, Document, document_id, Role.VIEWER))


@router.patch("/documents/{document_id}", response=DocumentDetail)
def change_document(request: HttpRequest, document_id: int, body: DocumentChanges) -> Any:
    """For curators. Fields that are not sent stay as they are, and no import undoes the change."""
    document = fetch(request, Document, document_id, Role.CURATOR)
    blinded, sent = is_blinded(request.user, document), body.dict(exclude_unset=True)
    if blinded and "keyphrases" in sent:
        raise PermissionDenied("You cannot change the keyphrases of a document that you annotate.")
    blank = DocumentForm(document, blinded)
    values = {**blank.initial, **sent}
    typed = {name: field.prepare_value(values[name]) for name, field in blank.fields.items()}
    form = DocumentForm(document, blinded, data=typed)
    cleaned(form)
    return in_detail(request, edit_document(document.pk, form.changes()))


@router.delete("/documents/{document_id}", response={204: None})
def remove_document(request: HttpRequest, document_id: int, confirm: bool = False) -> Any:
    """For curators. If it holds human work, the answer says how much and asks for `confirm`."""
    document = fetch(request, Document, document_id, Role.CURATOR)
    return delete_if_confirmed(document, confirm, lambda: delete_document(document))

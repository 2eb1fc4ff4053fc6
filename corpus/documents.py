"""Every write to documents, so that derived fields, tags and the higher apps stay in step."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import F

from common.errors import InputError
from corpus import events
from corpus.models import Collection, Document, Tag
from corpus.models.documents import LONGEST_TAG, fields_of
from corpus.readers.keywords import move_keyword_line
from corpus.readers.record import Record

IMPORT_JOB = "import"
# The parameter of an import that empties its collection if it fails. Nobody may write meanwhile.
ALL_OR_NOTHING = "all_or_nothing"


def commonest_tags(collection: Collection) -> list[dict[str, Any]]:
    return _commonest_tags(collection.pk, collection.created_at, collection.revision)


@lru_cache(maxsize=64)
def _commonest_tags(collection_id: int, created_at: object, revision: int) -> list[dict[str, Any]]:
    # Every write to documents is a new revision. The creation time guards against a reused id.
    return list(Tag.objects.filter(collection=collection_id).commonest())


def new_document(collection: Collection, record: Record) -> Document:
    return Document(collection=collection, external_id=record.id, **fields_of(record))


def announce(collection: Collection, document_ids: list[int]) -> None:
    Collection.objects.filter(pk=collection.pk).update(revision=F("revision") + 1)
    events.documents_changed.send(collection, document_ids)


@transaction.atomic
def save_documents(collection: Collection, documents: Sequence[Document]) -> None:
    """Store new and changed documents."""
    if not documents:
        return
    if job := collection.jobs.active().filter(params__has_key=ALL_OR_NOTHING).first():
        raise InputError(f"Documents can be added or changed once “{job}” has ended.")
    for document in documents:
        document.derive()
    stored = [document for document in documents if document.pk]
    for document in stored:
        document.save()
    Tag.objects.filter(document__in=stored).delete()
    Document.objects.bulk_create([document for document in documents if not document.pk])
    Tag.objects.bulk_create(
        Tag(collection=collection, document=document, name=name)
        for document in documents
        for name in dict.fromkeys(tag[:LONGEST_TAG] for tag in document.tags)
    )
    announce(collection, [document.pk for document in documents])


def add_records(collection: Collection, records: Iterable[Record]) -> list[Document]:
    """Store records as new documents, without looking for ones that are there already."""
    documents = [new_document(collection, record) for record in records]
    save_documents(collection, documents)
    return documents


@transaction.atomic
def edit_document(document_id: int, changes: Mapping[str, Any]) -> Document:
    """A person's changes. The imported values are kept, and later imports update only those."""
    document = Document.objects.select_for_update().get(pk=document_id)
    for name, value in without_keyword_line(document, changes).items():
        if value == document.edited.setdefault(name, getattr(document, name)):
            del document.edited[name]
        setattr(document, name, value)
    save_documents(document.collection, [document])
    events.document_typed.send(document)
    return document


def without_keyword_line(document: Document, changes: Mapping[str, Any]) -> Mapping[str, Any]:
    """As in an import, no method and no annotator may see a text's own keyword line."""
    if changes.keys().isdisjoint({"abstract", "body"}):
        return changes
    names = ("abstract", "body", "keyword_line", "keyphrases")
    typed = {name: changes.get(name, getattr(document, name)) for name in names}
    move_keyword_line(record := Record(**typed))
    return {**changes, **{n: getattr(record, n) for n in names if getattr(record, n) != typed[n]}}


@transaction.atomic
def delete_document(document: Document) -> None:
    document_id = document.pk
    document.delete()
    announce(document.collection, [document_id])

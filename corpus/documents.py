"""Every write to documents, so that derived fields, tags and the higher apps stay in step."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import F

from common.errors import InputError
from corpus.models import Authorship, Collection, Document, Tag
from corpus.models.documents import LONGEST_TAG, fields_of
from corpus.pipeline import (
    AUTHORS,
    DOCUMENTS,
    LEAVING_DOCUMENTS,
    STOP_PHRASES,
    TYPED_TEXTS,
    changed,
)
from corpus.readers.keywords import move_keyword_line
from corpus.readers.record import Record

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
    changed(collection, DOCUMENTS, document_ids)


def _authors_of(documents: Sequence[Document]) -> dict[int, list[dict[str, str]]]:
    """As they are stored."""
    stored = Document.objects.filter(pk__in=[document.pk for document in documents])
    return dict(stored.values_list("pk", "authors"))


def _announce_authors(collection: Collection, former: Mapping[int, list[dict[str, str]]]) -> None:
    """By document, the authors that it had until now. `corpus.people.reach` reads the items."""
    if not former:
        return
    rows = Authorship.objects.filter(document__in=[pk for pk in former if former[pk]])
    items: list[tuple[str, object]] = [("document", pk) for pk in former]
    items += [("name", author["name"]) for authors in former.values() for author in authors]
    items += [("person", pk) for pk in rows.values_list("person", flat=True)]
    changed(collection, AUTHORS, items)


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
    former = _authors_of(stored)
    for document in stored:
        document.save()
    Tag.objects.filter(document__in=stored).delete()
    Document.objects.bulk_create([document for document in documents if not document.pk])
    Tag.objects.bulk_create(
        Tag(collection=collection, document=document, name=name)
        for document in documents
        for name in dict.fromkeys(tag[:LONGEST_TAG] for tag in document.tags)
    )
    rewritten = (each.pk for each in documents if each.authors != former.get(each.pk, []))
    _announce_authors(collection, {pk: former.get(pk, []) for pk in rewritten})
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
    changed(document.collection, TYPED_TEXTS, [document.pk])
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
    changed(document.collection, LEAVING_DOCUMENTS, [document_id])
    former = _authors_of([document])
    _announce_authors(document.collection, {pk: each for pk, each in former.items() if each})
    document.delete()
    announce(document.collection, [document_id])


@transaction.atomic
def save_settings(collection: Collection, fields: Iterable[str]) -> None:
    """Store these fields of a collection. Its texts' phrases follow its stop phrases."""
    stored = Collection.objects.select_for_update(no_key=True).filter(pk=collection.pk)
    before = _stop_phrases(stored.get())
    collection.save(update_fields=fields)
    if (differing := before ^ _stop_phrases(stored.get())) and collection.documents.exists():
        changed(collection, STOP_PHRASES, sorted(differing))


def _stop_phrases(collection: Collection) -> set[str]:
    return {line.strip() for line in collection.stop_phrases.splitlines()} - {""}

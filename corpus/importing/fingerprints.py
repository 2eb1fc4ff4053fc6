"""Documents indexed by their imported content, for records that share no id or DOI with them."""

from collections.abc import Sequence
from dataclasses import replace

from corpus.batches import in_batches
from corpus.documents import save_documents
from corpus.models import Collection, Document, Fingerprint
from corpus.readers.likeness import Keys, keys_of
from corpus.readers.record import Author, Record

DOCUMENTS_AT_ONCE = 100


def as_imported(document: Document) -> Record:
    """The document without people's edits, which a file knows nothing of."""
    if not (imported := dict(document.edited)):
        return document.as_record()
    if "authors" in imported:
        imported["authors"] = [Author(**author) for author in imported["authors"]]
    return replace(document.as_record(), **imported)


def save_imported(collection: Collection, documents: Sequence[Document]) -> None:
    save_documents(collection, documents)
    _index(collection, documents)


def catch_up(collection: Collection) -> None:
    """Index the documents that came in by another way, such as from an archive."""
    missing = list(collection.documents.filter(fingerprint=None).values_list("pk", flat=True))
    for ids in in_batches(missing, DOCUMENTS_AT_ONCE):
        _index(collection, list(Document.objects.filter(pk__in=ids)))


def _index(collection: Collection, documents: Sequence[Document]) -> None:
    fingerprints = [
        Fingerprint(
            collection=collection, document=document, **keys_of(as_imported(document))._asdict()
        )
        for document in documents
    ]
    Fingerprint.objects.bulk_create(
        fingerprints, update_conflicts=True, unique_fields=["document"], update_fields=Keys._fields
    )

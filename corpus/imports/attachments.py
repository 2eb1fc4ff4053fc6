"""Further files for one document, such as a course's syllabus and notes."""

from collections.abc import Sequence

from django.db import transaction

from common.errors import InputError
from corpus.documents import edit_document
from corpus.models import Document
from corpus.readers import limits
from corpus.readers.files import read_files
from corpus.readers.record import PART_SEPARATOR, Record, Refusal
from corpus.readers.source import Source


def add_files(document_id: int, sources: Sequence[Source]) -> tuple[int, list[Refusal]]:
    """Append the files' texts. Gives how many were new to the document, and the refusals."""
    records, refusals, length = [], [], 0
    for item in read_files(sources, survey=sources[0].survey if sources else None):
        if isinstance(item, Refusal):
            refusals.append(item)
        else:
            records.append(item)
            _check_length(length := length + len(item.text))
    return _append(document_id, records), refusals


@transaction.atomic
def _append(document_id: int, records: list[Record]) -> int:
    """As an edit, so that importing the document again does not take the texts away."""
    document = Document.objects.select_for_update().get(pk=document_id)
    texts = dict.fromkeys(_joined(record.title, record.abstract, record.body) for record in records)
    if added := [text for text in texts if text not in document.body]:
        changes = {"body": _joined(document.body, *added)}
        _check_length(len(document.title) + len(document.abstract) + len(changes["body"]))
        lines = dict.fromkeys((document.keyword_line, *(record.keyword_line for record in records)))
        edit_document(document_id, changes | {"keyword_line": _joined(*lines)})
        added_text = _joined(document.added_text or "", *added)
        Document.objects.filter(pk=document_id).update(added_text=added_text)
    return len(added)


def has_only_added_files(document: Document) -> bool:
    """Whether its edited body is just the imported one and added files, with nothing typed."""
    imported = document.edited["body"]
    return bool(document.added_text) and document.body == with_added_text(imported, document)


def with_added_text(body: str, document: Document) -> str:
    added = document.added_text or ""
    return body if added in body else _joined(body, added)


def _joined(*parts: str) -> str:
    return PART_SEPARATOR.join(filter(None, parts))


def _check_length(length: int) -> None:
    if length > limits.DOCUMENT_CHARACTERS:
        raise InputError(
            f"The document would pass the limit of {limits.DOCUMENT_CHARACTERS:,} characters, "
            "so nothing was added."
        )

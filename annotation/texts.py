"""The texts of items. Tokenising a long one takes a while, so the last few are kept."""

from collections.abc import Iterable
from functools import lru_cache

from annotation.engine.gold_item import Revision
from annotation.engine.reading import Reading
from annotation.models import Item
from corpus.models import Document
from extraction.engine.document import Document as AnalysedDocument
from extraction.models import Result


def language_of(document: Document) -> str:
    known = Result.objects.filter(document=document, digest=document.digest, run__is_default=True)
    return (
        known.values_list("language", flat=True).first()
        or AnalysedDocument(document.as_record()).language
    )


def revisions_of(documents: Iterable[Document]) -> dict[int, Revision]:
    return {each.pk: {"digest": each.digest, "revision": each.revision} for each in documents}


def reading_of(item: Item) -> Reading:
    return _reading(tuple(item.documents.values_list("pk", "digest")), item.language)


@lru_cache(maxsize=4)
def _reading(texts: tuple[tuple[int, str], ...], language: str) -> Reading:
    documents = Document.objects.in_bulk([pk for pk, _ in texts])
    return Reading([documents[pk].as_record() for pk, _ in texts if pk in documents], language)

"""Full-text search of documents.

Python says what the words are, and each database only looks them up, so that both find the same.
The index keeps no positions: words that must stand together are then sought in the stored words.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import BooleanField, Q, QuerySet
from django.db.models.expressions import RawSQL

from common.batches import by_size, in_batches
from corpus.models import Document
from corpus.readers.values import as_doi
from extraction.models import SearchText
from extraction.text.languages import LANGUAGES
from extraction.text.search_words import BREAK, Query, plurals_language, queries_of, words_of

Documents = TypeVar("Documents", bound=QuerySet[Document, Any])

SEARCHED = ("external_id", "language", "title", "authors", "abstract", "body")
DOCUMENTS_A_READ = 200
CHARACTERS_A_WRITE = 2**21
# The distinct words of a tsvector must fit in a megabyte.
VAST_BYTES = 1_000_000
# What PostgreSQL's index holds for such a document. No word has capitals.
VAST = "VAST"
ADDRESS = re.compile(r"(?:https?://|www\.|doi:\s*|(?:dx\.)?doi\.org/|10\.\d{4,9}/)\S+", re.I)


def search_documents(documents: Documents, typed: str, *, typing: bool = False) -> Documents:
    """Those whose id, title, authors, abstract or body hold every word, or that have this DOI.

    `typing` is for a live search box alone, and lets the last word be unfinished.
    """
    if not typed.strip():
        return documents
    if (named := _with_address(documents, typed.strip(), typing)) is not None:
        return named
    return _indexed(documents, queries_of(typed, typing))


def search_titles(documents: Documents, typed: str, *, typing: bool = False) -> Documents:
    """What it finds says nothing about the rest of a text, which may be private."""
    found = _indexed(documents, queries_of(typed, typing))
    return found.filter(in_title(typed, typing=typing))


def in_title(typed: str, *, typing: bool = False) -> Q:
    return _holding(queries_of(typed, typing), "title")


def is_title(typed: str) -> Q:
    titles = {words_of([typed], language) for language in LANGUAGES}
    return Q(search_text__title__in=sorted(titles))


def _with_address(documents: Documents, typed: str, typing: bool) -> Documents | None:
    """A DOI or a web address means its own document, and not all those that cite it."""
    if not ADDRESS.fullmatch(typed):
        return None
    doi = as_doi(typed)
    ways = [("doi", doi), ("external_id", typed), ("external_id", doi)]
    ways.append(("doi__startswith", doi if typing else ""))
    found = (documents.filter(**{lookup: value}) for lookup, value in ways if value)
    return next((each for each in found if each.exists()), None)


def _indexed(documents: Documents, queries: Sequence[Query]) -> Documents:
    if not queries:
        return documents.none()
    together = _holding(queries, "words", shortest=2)
    if connection.vendor == "sqlite":
        sql = "SELECT rowid FROM extraction_search WHERE extraction_search MATCH %s"
        return documents.filter(together, pk__in=RawSQL(sql, [FTS5.expression(queries)]))
    expression = f"{TSQUERY.expression(queries)} | '{VAST}'"
    return documents.filter(
        Q(search_text__is_vast=False) | _holding(queries, "words"),
        RawSQL("lexemes @@ %s::tsquery", [expression], output_field=BooleanField()),
        together,
    )


def _holding(queries: Sequence[Query], field: str, shortest: int = 1) -> Q:
    """The stored words hold each term that has at least so many words."""
    contains, found = f"search_text__{field}__contains", Q()
    for query in queries:
        tests = [Q((contains, f" {' '.join(term)} ")) for term in query.terms]
        if query.start:
            tests[-1] |= Q((contains, " ".join(["", *query.terms[-1][:-1], query.start])))
        pairs = zip(tests, query.terms, strict=True)
        if tests := [test for test, term in pairs if len(term) >= shortest]:
            found |= Q(Q(search_text__language__in=query.languages), *tests)
    return found


@dataclass(frozen=True)
class Syntax:
    """How a database's index is asked. No word has a quote or a backslash in it."""

    word: str
    start: str
    both: str
    either: str

    def expression(self, queries: Sequence[Query]) -> str:
        readings = []
        for query in queries:
            *words, last = (word for term in query.terms for word in term if word != BREAK)
            needed = [self.word.format(word) for word in dict.fromkeys(words)]
            starts = [self.start.format(query.start)] if query.start else []
            needed.append(self._any([self.word.format(last), *starts]))
            if len(queries) > 1:
                needed.append(self._any(self.word.format(f"={code}") for code in query.languages))
            readings.append(f"({self.both.join(needed)})")
        return self._any(readings)

    def _any(self, alternatives: Iterable[str]) -> str:
        return f"({self.either.join(alternatives)})"


FTS5 = Syntax('"{}"', '"{}"*', " AND ", " OR ")
TSQUERY = Syntax("'{}'", "'{}':*", " & ", " | ")


def index_documents(
    document_ids: Iterable[int], documents: Any = Document, texts: Any = SearchText
) -> None:
    """A migration passes its own models."""
    for ids in in_batches(document_ids, DOCUMENTS_A_READ):
        with transaction.atomic():
            rows = documents.objects.filter(pk__in=ids).order_by("pk").values("pk", *SEARCHED)
            made = (texts(**_search_text(**row)) for row in rows.iterator(20))
            for batch in by_size(made, lambda text: len(text.words), CHARACTERS_A_WRITE):
                texts.objects.bulk_create(
                    batch,
                    update_conflicts=True,
                    unique_fields=["document"],
                    update_fields=["language", "is_vast", "title", "words"],
                )


def _search_text(
    pk: int,
    external_id: str,
    language: str,
    title: str,
    authors: list[dict[str, str]],
    abstract: str,
    body: str,
) -> dict[str, Any]:
    if language not in LANGUAGES:
        language = plurals_language(f"{title} {abstract[:1000]} {body[:1000]}")
    # Every id of a collection may start with the same web address.
    own_id = external_id.rstrip("/").rpartition("/")[2] if "://" in external_id else external_id
    names = (author["name"] for author in authors)
    words = f" ={language}{words_of([title, own_id, *names, abstract, body], language)}"
    is_long = 4 * len(words) > VAST_BYTES
    return {
        "document_id": pk,
        "language": language,
        "is_vast": is_long and len("".join(set(words.split())).encode()) > VAST_BYTES,
        "title": words_of([title or abstract or own_id], language),
        "words": words,
    }

"""Full-text search of documents: the one place where SQLite and PostgreSQL differ.

The index is made by the migrations `0002` and `0004`, and kept up by the database itself.
"""

import json
import re

from django.db import connection
from django.db.models import BooleanField, Q
from django.db.models.expressions import RawSQL

from corpus.models.documents import DocumentQuerySet

MOST_WORDS = 30
SHORTEST_PREFIX = 3
WORD = re.compile(r"[^\W_]+")
QUOTES = '"“”„«»'
QUOTED = re.compile(f"[{QUOTES}]([^{QUOTES}]*)[{QUOTES}]")


def search_documents(documents: DocumentQuerySet, query: str) -> DocumentQuerySet:
    """Those whose id, title, authors, abstract or body hold every word; the last may be a start.

    Quoted words must also stand together, in the text or in the authors' names.
    """
    if not (words := WORD.findall(query)[:MOST_WORDS]):
        return documents.none() if query.strip() else documents
    phrases = (WORD.findall(quoted)[:MOST_WORDS] for quoted in QUOTED.findall(query)[:MOST_WORDS])
    return with_words(documents, words).filter(*(together(each) for each in phrases if each[1:]))


def together(words: list[str]) -> Q:
    """The index keeps no positions, so this reads the documents that it has found."""
    in_text = [(f"{field}__iregex", r"\W+".join(words)) for field in ("title", "abstract", "body")]
    # SQLite stores JSON with its non-ASCII letters escaped.
    escaped = (re.escape(json.dumps(word)[1:-1]) for word in words)
    in_names = [("authors__iregex", r"\W+".join(each)) for each in (words, escaped)]
    return Q(*in_text, *in_names, _connector=Q.OR)


def with_words(documents: DocumentQuerySet, words: list[str]) -> DocumentQuerySet:
    is_prefix = len(words[-1]) >= SHORTEST_PREFIX
    if connection.vendor == "sqlite":
        match = " ".join(f'"{word}"' for word in words) + "*" * is_prefix
        sql = "SELECT rowid FROM corpus_search WHERE corpus_search MATCH %s"
        return documents.filter(Q(pk__in=RawSQL(sql, [match])))
    match = " & ".join(f"'{word}'" for word in words) + ":*" * is_prefix
    sql = "search_words @@ to_tsquery('english', %s)"
    return documents.filter(RawSQL(sql, [match], output_field=BooleanField()))

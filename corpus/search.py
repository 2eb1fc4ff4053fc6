"""Full-text search of documents: the one place where SQLite and PostgreSQL differ.

The index is made by the migration `0002_search`, and kept up by the database itself.
"""

import re

from django.db import connection
from django.db.models import BooleanField, Q
from django.db.models.expressions import RawSQL

from corpus.models.documents import DocumentQuerySet

MOST_WORDS = 30
SHORTEST_PREFIX = 3


def search_documents(documents: DocumentQuerySet, query: str) -> DocumentQuerySet:
    """Those whose id, title, authors, abstract or body hold every word; the last may be a start."""
    words = re.findall(r"[^\W_]+", query)[:MOST_WORDS]
    if not words:
        return documents.none() if query.strip() else documents
    is_prefix = len(words[-1]) >= SHORTEST_PREFIX
    if connection.vendor == "sqlite":
        match = " ".join(f'"{word}"' for word in words) + "*" * is_prefix
        sql = "SELECT rowid FROM corpus_search WHERE corpus_search MATCH %s"
        return documents.filter(Q(pk__in=RawSQL(sql, [match])))
    match = " & ".join(f"'{word}'" for word in words) + ":*" * is_prefix
    sql = "search_words @@ to_tsquery('english', %s)"
    return documents.filter(RawSQL(sql, [match], output_field=BooleanField()))

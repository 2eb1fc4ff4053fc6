"""Full-text search of documents."""

from corpus.search import search_documents

__all__ = ["search_documents"]

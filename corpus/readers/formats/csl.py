"""CSL-JSON, as Zotero, Mendeley and Crossref write it."""

from typing import Any

from corpus.readers.columns import Row, Vocabulary

VOCABULARY = Vocabulary(
    id="id, citation key",
    title="title",
    subtitle="subtitle",
    abstract="abstract",
    authors="author, editor",
    year="issued, published, published print, published online",
    keyphrases="keyword",
    tags="categories, subject",
    doi="doi",
)


def recognises(item: dict[str, Any]) -> bool:
    """Crossref's answer may hold only the fields that were asked for."""
    dated = any(isinstance(item.get(key), dict) for key in ("issued", "published"))
    is_crossref = "DOI" in item and isinstance(item.get("title"), list)
    return dated or is_crossref or ("type" in item and "container-title" in item)


def row(line: int, item: dict[str, Any]) -> Row:
    return Row(line, item, VOCABULARY)

"""CSL-JSON, as Zotero, Mendeley and Crossref write it."""

from typing import Any

from corpus.readers.columns import Row, Vocabulary
from corpus.readers.markup import strip_inline_tags
from corpus.readers.values import as_text

VOCABULARY = Vocabulary(
    id="id, citation key",
    title="title",
    abstract="abstract",
    authors="author, editor",
    year="issued",
    keyphrases="keyword",
    tags="categories",
    doi="doi",
)


def recognises(item: dict[str, Any]) -> bool:
    return "type" in item and ("container-title" in item or isinstance(item.get("issued"), dict))


def row(line: int, item: dict[str, Any]) -> Row:
    plain = {name: strip_inline_tags(as_text(item.get(name))) for name in ("title", "abstract")}
    return Row(line, item | plain, VOCABULARY)

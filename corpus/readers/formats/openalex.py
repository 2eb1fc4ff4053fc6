"""OpenAlex works: one, a list, a page of the API's results, or lines of a snapshot."""

from typing import Any

from corpus.readers.columns import Row, Vocabulary

SITE = "https://openalex.org/"
VOCABULARY = Vocabulary(
    id="id",
    title="title, display name",
    abstract="abstract inverted index, abstract",
    authors="authorships",
    year="publication year, publication date",
    tags="keywords",  # A machine assigns them, so they must never pass for gold.
    doi="doi",
)


def recognises(work: dict[str, Any]) -> bool:
    return (
        "abstract_inverted_index" in work
        or "authorships" in work
        or str(work.get("id")).startswith(f"{SITE}W")
    )


def row(line: int, work: dict[str, Any]) -> Row:
    cells = work | {
        "id": _short(work.get("id")),
        "abstract_inverted_index": _abstract(work.get("abstract_inverted_index") or {}),
        "authorships": [_author(authorship) for authorship in work.get("authorships") or ()],
    }
    return Row(line, cells, VOCABULARY)


def _short(address: object) -> str:
    return str(address or "").removeprefix(SITE)


def _abstract(index: dict[str, list[int]]) -> str:
    """OpenAlex gives no abstract as text, only the places of each of its words."""
    placed = sorted((place, word) for word, places in index.items() for place in places)
    return " ".join(word for _, word in placed)


def _author(authorship: dict[str, Any]) -> dict[str, Any]:
    author = authorship.get("author") or {}
    return {
        "name": author.get("display_name") or authorship.get("raw_author_name"),
        "orcid": author.get("orcid"),
        "source_id": f"openalex:{_short(author['id'])}" if author.get("id") else "",
    }

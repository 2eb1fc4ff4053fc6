"""From a file's row to a record: the one place where every format's values are cleaned."""

import hashlib
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from common.errors import InputError
from corpus.readers import limits
from corpus.readers.authors import as_authors, with_ids
from corpus.readers.choices import Choices
from corpus.readers.columns import Row, map_columns
from corpus.readers.keywords import move_keyword_line
from corpus.readers.latex import decode
from corpus.readers.markup import without_markup
from corpus.readers.record import Author, Record
from corpus.readers.values import (
    as_doi,
    as_id,
    as_items,
    as_phrases,
    as_text,
    as_year,
    column_key,
    one_line,
    written_list,
)

T = TypeVar("T")
OPENALEX = "openalex.org/"
"""Its keywords are a machine's, in whatever layout they come."""
LANGUAGE_CODE = re.compile(r"([a-z]{2})(?:[-_]\w+)?")

WORDED = {"title", "subtitle", "abstract", "authors", "group_authors", "author_ids", "tags"}
WORDED |= {"keyphrases", "keyphrases_by"}
"""Fields that may hold markup or LaTeX. A body is too long to be taken for LaTeX at a backslash."""
ABSTRACT_LABEL = re.compile(
    r"\A(?:(?i:abstract|summary)(?: ?[:.—]\s*|\n\s*)|ABSTRACT +(?=[A-Z][a-z ]))(?=\S)"
)


class NoText(InputError):
    """Reference managers export empty stubs, so such a record is no fault of its file."""


def to_record(
    row: Row, file: str, choices: Choices | None = None, needs_text: bool = True
) -> Record:
    mapping = map_columns(row, choices or Choices())

    def each(name: str, clean: Callable[[Any], T]) -> Iterator[T]:
        cells = (row.cells[column] for column in mapping.get(name, ()))
        return filter(None, map(clean, map(plain, cells) if name in WORDED else cells))

    def first(name: str, clean: Callable[[Any], T], default: T) -> T:
        return next(each(name, clean), default) if name in mapping else default

    def people(cell: object) -> list[Author]:
        return as_authors(cell, (near[mapping["authors"][0]] for near in row.neighbours))

    body = "\n\n".join(dict.fromkeys(each("body", as_text)))
    record = Record(
        id=first("id", as_id, ""),
        title=_whole_title(first("title", one_line, ""), first("subtitle", one_line, "")),
        abstract=ABSTRACT_LABEL.sub("", "\n\n".join(dict.fromkeys(each("abstract", as_text)))),
        body=body if row.typed else without_markup(body),
        authors=first("authors", people, []),
        year=first("year", as_year, None),
        tags=list(dict.fromkeys(tag for tags in each("tags", as_phrases) for tag in tags)),
        keyphrases=first("keyphrases", as_phrases, []),
        keyphrases_by=first("keyphrases_by", _by_annotator, {}),
        gold_stems=first("gold_stems", _alternatives, []),
        keyword_line=first("keyword_line", as_text, ""),
        doi=first("doi", as_doi, ""),
        language=first("language", _language, ""),
        split=first("split", one_line, ""),
        file=file,
        line=row.line,
    )
    keywords = (row.cells[column] for column in mapping.get("keyphrases", ()))
    if OPENALEX in record.id or any(OPENALEX in str(cell) for cell in keywords):
        record.tags, record.keyphrases = record.tags + record.keyphrases, []
    if ids := first("author_ids", as_text, ""):
        record.authors = with_ids(record.authors, ids)
    groups: list[Author] = first("group_authors", _groups, [])
    record.authors += [group for group in groups if group not in record.authors]
    return finish(record, needs_text)


def plain(value: Any) -> Any:
    """Without markup or LaTeX. It comes before any splitting, since "&amp;" ends in a semicolon."""
    if isinstance(value, str):
        if not ("<" in value or "&" in value or "\\" in value or "$" in value):
            return value
        items = written_list(value)
        return decode(without_markup(value)) if items is None else plain(items)
    if isinstance(value, list):
        return list(map(plain, value))
    return {key: plain(item) for key, item in value.items()} if isinstance(value, dict) else value


def _whole_title(title: str, subtitle: str) -> str:
    if not subtitle or column_key(title).endswith(column_key(subtitle)):
        return title
    return f"{title}{':' * (title[-1:] not in '.:?!–—')} {subtitle}".strip()


def _groups(value: object) -> list[Author]:
    return as_authors(as_items(value, commas=False))


def finish(record: Record, needs_text: bool = True) -> Record:
    """Check a record against the limits, hide its keyword line, and see that it has an id."""
    length = len(record.title) + len(record.abstract) + len(record.body)
    if not length and (needs_text or not record.id):
        raise NoText(
            f"{f'record {record.id[:60]}' if record.id else 'it'} has no title, abstract or text"
        )
    if length > limits.DOCUMENT_CHARACTERS:
        raise InputError(
            f"it has {length:,} characters; the limit is {limits.DOCUMENT_CHARACTERS:,}"
        )
    if max(len(record.id), len(record.doi)) > limits.ID_CHARACTERS:
        raise InputError(f"its id or DOI is longer than {limits.ID_CHARACTERS} characters")
    if len(record.split) > limits.SPLIT_CHARACTERS:
        raise InputError(f"its split's name is longer than {limits.SPLIT_CHARACTERS} characters")
    move_keyword_line(record)
    if not record.doi and record.id.startswith("10."):
        record.doi = as_doi(record.id)
    record.id = record.id or record.doi or hashlib.sha256(record.text.encode()).hexdigest()[:12]
    return record


def is_text_id(id: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{12}", id))


def is_derived_id(id: str) -> bool:
    """Whether it is a DOI or a text's hash, which says nothing of the file that it came from."""
    return is_text_id(id) or bool(re.fullmatch(r"10\.\d+/.+", id))


def _by_annotator(value: object) -> dict[str, list[str]]:
    if not isinstance(value, dict):
        return {}
    return {one_line(name): as_phrases(phrases) for name, phrases in value.items()}


def _alternatives(value: object) -> list[list[str]]:
    return [as_phrases(forms if isinstance(forms, list) else [forms]) for forms in as_items(value)]


def _language(value: object) -> str:
    """Only a code overrides detection: a database's "English" may describe just the abstract."""
    return match[1] if (match := LANGUAGE_CODE.fullmatch(as_text(value).lower())) else ""

"""Reading the phrases that a method, ours or anyone's, has written to a file."""

import zlib
from collections.abc import Iterator
from typing import Any

from common.errors import InputError
from corpus.readers.formats import json_records
from corpus.readers.record import Refusal
from corpus.readers.source import Source, explain
from corpus.readers.tables import read_columns
from corpus.readers.values import as_id, as_items, one_line

ItemName = tuple[str, str]
"""A group and its member, or "" and a document's id."""
HEADINGS = {
    "id": ["member", "document", "document id", "doc id"],
    "group": [],
    "phrase": ["keyphrase", "keyword"],
    "keyphrases": ["keywords", "phrases", "predictions"],
    "rank": [],
}
Entry = tuple[int, ItemName, list[str], bool]
"""A line, its item and phrases, and whether those are all of the item's."""


def read_predictions(source: Source) -> dict[ItemName, list[str]]:
    """Best first. A file is taken whole or not at all, since a lost line would score zero."""
    found: dict[ItemName, list[str]] = {}
    for line, name, phrases, is_whole in _entries(source):
        if not name[1]:
            raise InputError(f"{source.name}, line {line}: there is no id or member")
        if is_whole and name in found:
            raise InputError(f"{source.name}, line {line}: {name[1]} is listed twice")
        found.setdefault(name, []).extend(phrases)
    if not found:
        raise InputError(f"{source.name}: there are no predictions in it")
    return found


def _entries(source: Source) -> Iterator[Entry]:
    try:
        opening = source.opening().lstrip("\ufeff \t\r\n")[:1]
        yield from (_from_json if opening in ("{", "[") else _from_table)(source)
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise InputError(f"{source.name}: {explain(error)}") from error


def _from_json(source: Source) -> Iterator[Entry]:
    for row in json_records.read(source):
        if isinstance(row, Refusal):
            raise InputError(str(row))
        cells = {name: _cell(row.cells, name) for name in HEADINGS}
        if cells["keyphrases"] is None:
            raise InputError(f'{source.name}, line {row.line}: there is no "keyphrases" list')
        name = one_line(cells["group"]), as_id(cells["id"])
        yield row.line, name, _phrases(cells["keyphrases"]), True


def _cell(cells: dict[str, Any], name: str) -> Any:
    return next((cells[heading] for heading in (name, *HEADINGS[name]) if heading in cells), None)


def _phrases(value: object) -> list[str]:
    """Repeats stay: each takes up a place in the ranking."""
    return list(filter(None, map(_phrase, as_items(value))))


def _phrase(item: object) -> str:
    if isinstance(item, dict):
        return one_line(_cell(item, "phrase"))
    # YAKE and KeyBERT return pairs of a phrase and its score.
    return one_line(item[0] if isinstance(item, list) and item else item)


def _from_table(source: Source) -> Iterator[Entry]:
    """A row for each phrase, or for each item."""
    rows = list(read_columns(source, HEADINGS, required=["id"]))
    if rows and not any(row["phrase"] or row["keyphrases"] for _, row in rows):
        raise InputError(f"{source.name}: no column named phrase or keyphrases has any phrases")
    rows.sort(key=lambda row: int(row[1]["rank"]) if row[1]["rank"].isdecimal() else 0)
    for line, row in rows:
        phrases = [one_line(row["phrase"])] if row["phrase"] else _phrases(row["keyphrases"])
        yield line, (row["group"], as_id(row["id"])), phrases, False
